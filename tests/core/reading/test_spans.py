import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.reading.spans import best_spans


@st.composite
def windows(draw):
    length = draw(st.integers(1, 30))
    logits = st.lists(st.integers(-500, 500), min_size=length, max_size=length, unique=True)
    first = draw(st.integers(0, length))
    passage = range(first, draw(st.integers(first, length)))
    return np.array(draw(logits), np.float32), np.array(draw(logits), np.float32), passage


def brute_force(starts, ends, firsts, lasts, longest):
    sound = [(a, b) for a in firsts for b in lasts if a <= b < a + longest]
    return {(a, b): starts[a] + ends[b] for a, b in sound}


@given(windows(), st.integers(1, 12), st.integers(1, 8), st.integers(1, 30))
def test_agrees_with_brute_force(window, count, longest, edges):
    starts, ends, passage = window
    firsts, lasts = (sorted(passage, key=lambda i: -its[i])[:edges] for its in (starts, ends))
    expected = brute_force(starts, ends, firsts, lasts, longest)

    found = best_spans(starts, ends, passage, count, longest, edges)

    assert [span.score for span in found] == sorted(expected.values(), reverse=True)[:count]
    assert all(expected[span.first, span.last] == span.score for span in found)
    assert len(set(found)) == len(found)


def test_skips_the_reversed_the_outside_and_the_too_long():
    starts = np.array([99, 0, 5, 0, 0, 7], np.float32)
    ends = np.array([99, 9, 0, 1, 8, -9], np.float32)
    assert best_spans(starts, ends, range(1, 6), count=1, longest=2) == [(1, 1, 9)]
