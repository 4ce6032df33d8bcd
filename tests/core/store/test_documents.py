import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select

from core.documents.incoming import Incoming, clean_name
from core.errors import ConflictError, NotFoundError, TooLargeError, UnreadableFileError
from core.store import documents, turns
from core.store.collections import LOCAL_USER
from core.store.documents import OnConflict
from core.store.tables import Change, Original, PassageRow, User, Version
from tests.support.library import BOILER, LEAVE, add, ask, texts, upload


def count(client, table):
    with client.database.reading() as session:
        return session.scalar(select(func.count()).select_from(table))


def test_an_answer_is_a_slice_of_its_citation(either_client):
    text = "😀😀 휴가는 15일입니다.\r\nThe café 👩‍👩‍👧 gives 15 days.\r\n\r\n𝒳 marks the ferry."
    add(either_client, "mixed.txt", text)
    for question in ("휴가는?", "how many days 😀", "ferry\0"):
        answer = ask(either_client, question)
        cited = answer.citations[0]
        assert answer.answer == cited.text[cited.start : cited.end] != ""


def test_a_removed_document_is_not_cited_but_its_old_answers_stand(either_client):
    client = either_client
    leave = add(client, "leave.md", LEAVE)
    before = ask(client, "vacation")

    client.remove(LOCAL_USER, leave.id)

    assert texts(ask(client, "vacation")) == []
    after = client.answer(LOCAL_USER, before.turn)
    assert (after.answer, texts(after)) == (before.answer, texts(before))
    assert after.citations[0].source == "removed"
    assert [count(client, table) for table in (Version, Original, PassageRow)] == [0, 0, 0]
    assert add(client, "leave.md", LEAVE).id > leave.id


def test_removal_leaves_nothing_in_the_home(client):
    secret = add(client, "secret.md", "The password is zebrafinch. " * 500)
    client.answerer.pipeline.investigator.retriever.follow_changes()
    client.remove(LOCAL_USER, secret.id)
    files = [path for path in client.settings.home.rglob("*") if path.is_file()]
    assert not [
        path for path in files if b"zebrafinch" in path.read_bytes() or "indexes/1/" in str(path)
    ]


def test_a_document_removed_in_mid_question_is_not_cited(client, monkeypatch):
    leave = add(client, "leave.md", LEAVE)
    pipeline = client.answerer.pipeline

    def reply_then_remove(*arguments):
        monkeypatch.undo()
        reply = pipeline.reply(*arguments)
        client.remove(LOCAL_USER, leave.id)
        return reply

    monkeypatch.setattr(pipeline, "reply", reply_then_remove)
    assert ask(client, "vacation").status == "declined"


def test_a_namesake_is_refused_replaced_or_kept(either_client):
    client = either_client
    first = add(client, "a.md", LEAVE)
    before = ask(client, "vacation")
    assert add(client, "a.md", LEAVE).id == first.id
    with pytest.raises(ConflictError):
        add(client, "a.md", BOILER)

    assert add(client, "a.md", "Ferry.", OnConflict.KEEP_BOTH).name == "a (2).md"
    assert add(client, "a.md", BOILER, OnConflict.REPLACE).id == first.id

    assert not any("vacation" in text for text in texts(ask(client, "vacation")))
    assert client.answer(LOCAL_USER, before.turn).citations[0].source == "changed"


def test_a_failed_replacement_leaves_the_earlier_version_answering(either_client):
    add(either_client, "a.md", LEAVE)
    failed = add(either_client, "a.md", " \n ", OnConflict.REPLACE)
    assert (failed.status, "no readable text" in failed.error) == ("failed", True)
    assert "15 days" in texts(ask(either_client, "vacation"))[0]
    assert add(either_client, "a.md", LEAVE, OnConflict.REPLACE).status == "ready"


def test_equal_bytes_and_unchanged_passages_are_not_embedded_twice(client, monkeypatch):
    add(client, "a.md", LEAVE)
    embedder, embedded = client.indexer.embedder, []
    embed = embedder.passages
    monkeypatch.setattr(embedder, "passages", lambda n, new: embedded.extend(new) or embed(n, new))

    add(client, "copy.md", LEAVE)
    add(client, "a.md", LEAVE + "\n# More\n\nFerry.", OnConflict.REPLACE)

    assert [passage.text for passage in embedded] == ["Ferry."]


def test_simultaneous_uploads_get_one_unbroken_log(either_client):
    client = either_client
    client.indexer  # noqa: B018 (loaded before the threads race to)
    with ThreadPoolExecutor(6) as pool:
        added = list(
            pool.map(lambda n: add(client, f"{n % 8}.md", LEAVE, collection="new"), range(16))
        )
    assert {document.status for document in added} == {"ready"}
    with client.database.reading() as session:
        assert sorted(session.scalars(select(Change.number))) == list(range(1, 9))


def test_collections_and_users_are_kept_apart(client):
    document = add(client, "leave.md", LEAVE, collection="hr")
    assert texts(ask(client, "vacation")) == []
    turn = ask(client, "vacation", collection="hr")
    with client.database.writing() as session:
        session.add(User(id=2, name="other"))
        for peek in (
            lambda: documents.page(session, 2, "hr"),
            lambda: documents.original(session, 2, document.id),
            lambda: documents.remove(session, 2, document.id),
            lambda: turns.answer(session, 2, turn.turn),
        ):
            with pytest.raises(NotFoundError):
                peek()
        assert turns.history(session, 2) == turns.conversation(session, 2, turn.conversation) == []


def test_files_are_checked_before_they_are_stored():
    with pytest.raises(UnreadableFileError, match="empty"):
        upload("a.md", "")
    with pytest.raises(UnreadableFileError, match="type of file"):
        upload("a.exe", "x")
    with pytest.raises(TooLargeError, match="over 1 MB"):
        Incoming.from_stream("a.md", io.BytesIO(b"x" * (2**20 + 1)), max_mb=1)


def test_names_are_relative_composed_and_showable():
    assert clean_name("/../a\\\u1112\u1161\x1b.md") == "a/하\ufffd.md"
