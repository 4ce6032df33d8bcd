from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.documents.sentences import Extent
from core.inference.manifest import Role
from core.inference.model import load_model
from core.reading.reader import Reader, whole_words
from core.reading.windows import tokens_from, windows
from core.settings import Settings
from tests.support.tiny_models import tokenizer


@pytest.fixture(scope="module")
def reader(tiny):
    return Reader(load_model(Role.READER, Settings(**tiny)))


@pytest.mark.parametrize("question", ["the year", "boiler " * 300 + "the year"])
def test_windows_overlap_and_cover_a_long_text(question):
    text = "ferry " * 500
    found = windows(tokenizer(), question, text, max_tokens=64)
    starts = [[window.offsets[i][0] for i in tokens_from(window, 0)] for window in found]

    assert all(len(window) <= 64 and "year" in window.tokens for window in found)
    assert {start for its in starts for start in its} == set(range(0, len(text), 6))
    assert all(later[0] < earlier[-1] for earlier, later in pairwise(starts))


@given(st.text("ab 1,.휴가😀\r\n", min_size=1, max_size=900))
def test_spans_are_ranked_and_lie_in_the_part_that_was_read(reader, text):
    whole = f"Before. {text} After."
    spans = reader.read("leave", "a subject", whole, Extent(8, 8 + len(text)))

    assert [span.margin for span in spans] == sorted((s.margin for s in spans), reverse=True)
    for span in spans:
        assert 8 <= span.extent.start < span.extent.end <= 8 + len(text)
        assert span.extent.of(whole) == span.extent.of(whole).strip()


@pytest.mark.parametrize(
    ("part", "whole"), [("500", "1,500"), ("fund", "nonrefundable"), (" is,", "is")]
)
def test_a_span_never_cuts_a_word_or_number(part, whole):
    text = "The 1,500 fee is, alas, nonrefundable."
    start = text.index(part)
    assert whole_words(text, start, start + len(part)).of(text) == whole
