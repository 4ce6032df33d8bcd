from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.documents.sentences import Extent
from core.inference.manifest import Role
from core.inference.model import load_model
from core.reading.edges import tidy_span
from core.reading.reader import Reader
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
    ("text", "part", "quote"),
    [
        ("The 1,500 fee", "500", "1,500"),
        ("It is nonrefundable.", "fund", "nonrefundable"),
        ("Take 3-4 times a week", "-4 times", "3-4 times"),
        ("Use https://dav.example.com/x.", "dav.example", "https://dav.example.com/x"),
        ("See ~/Library/Logs/ first", "/Library/Logs", "~/Library/Logs/"),
        ("in 15 business days or", "15", "15 business days"),
        ("pay €15 now", "15", "€15"),
        ("Keep at -18 °C", "18", "-18 °C"),
        ("from 10 am on weekdays", "am on weekdays", "10 am on weekdays"),
        ("15 daisies", "15", "15"),
        ("The rate (80%), alas", "80%),", "80%"),
        ("A fee (the levy) is due", "fee (the levy", "fee (the levy)"),
        ("It ends in 1777. Then", "1777.", "1777"),
        ("It ends at 5 p.m. Then", "5 p.m.", "5 p.m."),
    ],
)
def test_a_span_gets_whole_words_its_unit_and_clean_edges(text, part, quote):
    span = Extent(text.index(part), text.index(part) + len(part))
    assert tidy_span(text, span, Extent(0, len(text))).of(text) == quote
