"""Span decoding, after Devlin et al. 2019, section 4.2."""

from typing import NamedTuple

import numpy as np

from core.inference.runtimes import Floats

BEST_EDGES = 20
LONGEST_TOKENS = 100


class TokenSpan(NamedTuple):
    first: int
    last: int
    score: float


def best_spans(
    starts: Floats,
    ends: Floats,
    passage: range,
    count: int,
    longest: int = LONGEST_TOKENS,
    edges: int = BEST_EDGES,
) -> list[TokenSpan]:
    """Pair the passage's best starts and ends, drop the reversed and the too long, and rank."""
    firsts, lasts = (
        passage.start + np.argsort(-logits[passage.start : passage.stop], kind="stable")[:edges]
        for logits in (starts, ends)
    )
    first, last = (grid.ravel() for grid in np.meshgrid(firsts, lasts))
    is_sound = (first <= last) & (last - first < longest)
    first, last = first[is_sound], last[is_sound]
    scores = starts[first] + ends[last]
    ranked = np.argsort(-scores, kind="stable")[:count]
    return [TokenSpan(int(first[i]), int(last[i]), float(scores[i])) for i in ranked]
