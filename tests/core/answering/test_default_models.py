"""The shipped models and weights, on documents that they never saw."""

from contextlib import closing

import pytest

import examples
from core.answering.confidence import FittedRater
from core.evaluation.exams import load_exam
from core.settings import Settings
from core.store.collections import LOCAL_USER
from tests.support.library import add, ask
from worker.standalone import StandaloneClient


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with closing(StandaloneClient(Settings(home=tmp_path_factory.mktemp("home")))) as client:
        for file in load_exam(examples.FOLDER, 1).documents:
            add(client, file.name, file.content)
        yield client


def test_the_shipped_weights_are_for_these_very_models(client):
    pipeline = client.answerer.pipeline
    assert isinstance(pipeline.rater, FittedRater)
    assert pipeline.rater.models == pipeline.investigator.models


@pytest.mark.parametrize(
    ("question", "quoted", "most_words"),
    [
        ("How many vacation days do I get?", "24 days", 12),
        ("can i carry over vacation", "five days of unused leave roll", 20),
        ("What is the hotel limit in Ghent?", "€150", 1),
        ("What does E42 mean?", "extractor fan has stopped", 10),
        ("I lost a reciept, what now?", "bank statement", 16),
        ("How do I book time off?", "calendar for clashes.\n2. Enter your dates", 40),
    ],
)
def test_an_answer_of_the_right_size(client, question, quoted, most_words):
    answer = ask(client, question)
    assert quoted in answer.answer
    assert len(answer.answer.split()) <= most_words
    assert len(answer.citations + answer.closest) == 3
    assert not any(other.disagrees for other in answer.alternatives)


@pytest.mark.parametrize(
    "question", ["Is there a gym membership?", "What is the hotel limit in Paris?"]
)
def test_what_the_documents_do_not_say_is_declined(client, question):
    answer = ask(client, question)
    assert (answer.status, answer.answer, len(answer.closest)) == ("declined", None, 3)


@pytest.mark.parametrize(
    ("other_text", "disagrees"),
    [("Staff may spend €60 a day on meals.", True), ("Staff may spend €45 a day on meals.", False)],
)
def test_another_document_that_disagrees_is_shown(client, other_text, disagrees):
    other = add(client, "travel-update.md", f"# Travel\n\n{other_text}")
    answer = ask(client, "How much can I spend on meals per day?")
    client.remove(LOCAL_USER, other.id)

    shown = [answer.citations[0], *(each for each in answer.alternatives if each.disagrees)]
    assert len({each.document for each in shown}) == 1 + disagrees
