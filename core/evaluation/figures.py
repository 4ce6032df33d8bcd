"""Sum marks up. Shares are in percent; docs/evaluation.md defines each figure."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from core.evaluation.marking import Mark
from core.evaluation.metrics import HANGUL, f1, official_scores

RECALL_DEPTHS = (1, 3, 5, 10)
CALIBRATION_BINS = 10

Figures = dict[str, float]


class Bin(NamedTuple):
    confidence: float
    accuracy: float
    size: int


def figures(marks: Sequence[Mark]) -> Figures:
    answerable = [mark for mark in marks if mark.item.answers]
    paged = [mark for mark in marks if mark.is_right and mark.item.page]
    korean = any(HANGUL.search(gold) for mark in marks for gold in mark.item.answers)
    official = [official_scores(mark.answer, mark.item.answers, korean) for mark in marks]
    seconds = sorted(mark.seconds for mark in marks)
    summed: dict[str, float | None] = {
        "questions": len(marks),
        "found": _percent(mark.is_right for mark in answerable),
        "wrong": _percent(mark.answer is not None and not mark.is_right for mark in marks),
        "precision": _percent(mark.is_right for mark in marks if mark.answer is not None),
        "f1": _percent(map(_overlap, marks)),
        "shown": _percent(mark.is_shown for mark in answerable),
        **_by_kind(marks),
        "right_page": _percent(mark.page == mark.item.page for mark in paged),
        "official_em": _percent(exact for exact, _ in official),
        "official_f1": _percent(overlap for _, overlap in official),
        **{
            f"recall_at_{depth}": _percent(0 < (mark.rank or 0) <= depth for mark in answerable)
            for depth in RECALL_DEPTHS
        },
        "calibration_error": round(calibration_error(marks), 3),
        "p50_ms": round(1000 * statistics.median(seconds)),
        "p95_ms": round(1000 * seconds[int(0.95 * (len(seconds) - 1))]),
    }
    return {name: value for name, value in summed.items() if value is not None}


def reliability(marks: Sequence[Mark]) -> list[Bin]:
    """How often the best quote is right, for each tenth of confidence."""
    bins = defaultdict(list)
    for mark in marks:
        bins[min(int(mark.confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)].append(mark)
    return [
        Bin(
            statistics.fmean(mark.confidence for mark in its),
            statistics.fmean(mark.guess_is_right for mark in its),
            len(its),
        )
        for _, its in sorted(bins.items())
    ]


def calibration_error(marks: Sequence[Mark]) -> float:
    """Expected calibration error (Naeini et al. 2015)."""
    return sum(b.size * abs(b.confidence - b.accuracy) for b in reliability(marks)) / len(marks)


def risk_coverage(marks: Sequence[Mark]) -> list[tuple[float, float]]:
    """As the threshold falls: the share of questions answered, and of those answers wrong."""
    surest_first = sorted(marks, key=lambda mark: -mark.confidence)
    errors = accumulate(not mark.guess_is_right for mark in surest_first)
    return [(given / len(marks), wrong / given) for given, wrong in enumerate(errors, 1)]


def _by_kind(marks: Sequence[Mark]) -> dict[str, float | None]:
    outcomes = defaultdict(list)
    for mark in marks:
        if mark.item.answers:
            outcomes[f"found_{mark.item.kind}"].append(mark.is_right)
        else:
            outcomes[f"declined_{mark.item.kind}"].append(mark.answer is None)
    return {name: _percent(its) for name, its in sorted(outcomes.items())}


def _overlap(mark: Mark) -> float:
    if mark.answer is None or not mark.item.answers:
        return float(mark.answer is None and not mark.item.answers)
    return max(f1(mark.answer, gold) for gold in mark.item.answers)


def _percent(values: Iterable[float]) -> float | None:
    listed = list(values)
    return round(100 * statistics.fmean(listed), 1) if listed else None
