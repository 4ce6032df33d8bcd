import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from core.documents.blocks import Block
from core.documents.passages import split_passages
from core.retrieval.keywords import KeywordIndex
from core.retrieval.spelling import repair
from core.retrieval.terms import terms
from core.retrieval.tfidf import TfidfIndex
from core.store.passages import Source

TEXTS = [
    "Section 4.2 covers refunds, and refunds of refunds.",
    "Section 2.4 covers the sabbatical.",
    "The price is 5 euros later.",
    "회의실의 예약은 하루 전에 합니다.",
]


@pytest.fixture
def index(tmp_path):
    passages = [split_passages([Block(text)])[0] for text in TEXTS]
    index = KeywordIndex(tmp_path / "keywords")
    index.apply(
        [Source(i, p, 1, "x.md", "", None, "", None) for i, p in enumerate(passages)], [], 1
    )
    return index


@pytest.mark.parametrize(
    ("question", "best"),
    [
        ("section 2.4", 1),
        ("section 4.2", 0),
        ("Refunded?", 0),
        ('price: 5 AND ("', 2),
        ("회의실은", 3),
    ],
)
def test_the_right_passage_comes_first(index, question, best):
    assert next(iter(index.search(terms(question), 10))) == best


def test_a_question_without_terms_finds_nothing(index):
    assert index.search(terms("what is it?"), 10) == {}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("how long is the sabatical", "how long is the sabbatical"),
        ("refnuds", "refunds"),
        ("the prize", "the prize"),  # one letter from "price", but too short to tell
        ("latter", "latter"),
        ("ask Sabatical", "ask Sabatical"),
    ],
)
def test_typos_are_repaired_and_other_words_are_not(index, typed, meant):
    assert repair(typed, index, is_word={"long", "latter"}.__contains__) == meant


def test_tfidf_agrees_with_scikit_learn():
    question = "which section covers refunds of the price, refunds?"
    theirs = TfidfVectorizer(analyzer=terms, sublinear_tf=True)
    expected = (theirs.fit_transform(TEXTS) @ theirs.transform([question]).T).toarray().ravel()

    ours = TfidfIndex(dict(enumerate(map(terms, TEXTS)))).search(terms(question), 10)

    np.testing.assert_allclose([ours.get(i, 0) for i in range(len(TEXTS))], expected)
    assert list(ours) == list(np.argsort(-expected)[:3])
