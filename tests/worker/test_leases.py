import pytest

from core.store import jobs
from core.store.collections import LOCAL_USER
from core.store.jobs import LeaseLostError, Queue
from tests.support.library import LEAVE, add, ask, describe, upload
from worker.runner import Runner


def claim(client, job_id, seconds=30):
    with client.database.writing() as session:
        jobs.expire_leases(session)
        return jobs.claim(session, job_id, seconds)


@pytest.fixture
def receipt(either_client):
    return either_client.add(LOCAL_USER, "default", upload("leave.md", LEAVE))


def test_only_the_attempt_that_holds_the_lease_commits(either_client, receipt):
    client = either_client
    frozen = claim(client, receipt.job_id, seconds=-1)
    current = claim(client, receipt.job_id)
    assert claim(client, receipt.job_id) is None

    with pytest.raises(LeaseLostError):
        client.indexer.perform(frozen)
    assert describe(client, receipt.document_id).status == "indexing"
    client.indexer.perform(current)
    assert describe(client, receipt.document_id).status == "ready"
    assert claim(client, receipt.job_id) is None


def test_a_job_that_kills_three_workers_fails_with_a_reason(either_client, receipt):
    for _ in range(3):
        assert claim(either_client, receipt.job_id, seconds=-1)
    either_client.wait(Queue.INDEXING, receipt.job_id)
    assert "died 3 times" in describe(either_client, receipt.document_id).error


def test_an_interrupted_job_is_handed_back_blameless(either_client, receipt):
    class Interrupted:
        def perform(self, lease):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Runner(either_client.settings, either_client.database, Interrupted()).run(receipt.job_id)
    assert claim(either_client, receipt.job_id).deaths == 0


def test_a_document_removed_while_it_is_indexed_stays_removed(either_client, receipt):
    lease = claim(either_client, receipt.job_id)
    either_client.remove(LOCAL_USER, receipt.document_id)
    with pytest.raises(LeaseLostError):
        either_client.indexer.perform(lease)


def test_a_waiting_job_is_sent_again_but_not_at_once(either_client, receipt):
    with either_client.database.writing() as session:
        assert jobs.take_overdue(session, Queue.INDEXING, seconds=600) == []
        assert jobs.take_overdue(session, Queue.QUESTIONS, seconds=-1) == []
        assert jobs.take_overdue(session, Queue.INDEXING, seconds=-1) == [receipt.job_id]


def test_an_internal_error_is_a_failure_and_not_a_refusal(client, monkeypatch):
    add(client, "leave.md", LEAVE)
    monkeypatch.setattr(client.answerer.pipeline, "reply", lambda *_: 1 / 0)
    answer = ask(client, "vacation")
    assert (answer.status, answer.answer) == ("failed", None)
    assert "ZeroDivisionError" in answer.error
