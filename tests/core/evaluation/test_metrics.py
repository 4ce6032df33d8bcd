import pytest

from core.evaluation.exams import Item
from core.evaluation.figures import calibration_error, figures, risk_coverage
from core.evaluation.marking import Mark, Stage
from core.evaluation.metrics import is_right, official_scores


@pytest.mark.parametrize(
    ("answer", "golds", "scores"),
    [
        ("The Ferry.", ["a ferry"], (1, 1)),
        ("red, red bicycle", ["red bicycle shop", "blue"], (0, 2 / 3)),
        ("“quoted” words", ["quoted words"], (0, 1 / 2)),  # only ASCII punctuation is dropped
        (None, ["something"], (0, 0)),
        ("something", [], (0, 0)),
        (None, [], (1, 1)),
    ],
)
def test_squad_scores_go_by_word(answer, golds, scores):
    assert official_scores(answer, golds, korean=False) == pytest.approx(scores)


def test_korquad_scores_go_by_character():
    assert official_scores("《파우스트》", ["파우스트"], korean=True) == (1, 1)
    assert official_scores("5일 동안", ["5일간"], korean=True) == pytest.approx((0, 4 / 7))


def test_a_clash_of_numbers_is_wrong_however_much_overlaps():
    assert is_right("15 paid days", ["15 days"])
    assert not is_right("20 paid days", ["15 paid days"])


def mark(golds, guess, confidence, rank=1, had_right_candidate=False, is_in_documents=True):
    item = Item(id="1", question="?", answers=golds, kind="fact" if golds else "absent")
    answer = guess if confidence >= 0.5 else None
    return Mark(
        item,
        answer,
        guess,
        confidence,
        None,
        rank,
        rank == 1,
        had_right_candidate,
        is_in_documents,
        0.1,
    )


def test_figures_calibration_and_risk():
    marks = [
        mark(["x"], "x", 0.95),
        mark([], "y", 0.95),
        mark(["x"], "x", 0.2, 4),
        mark([], "y", 0.1),
    ]
    expected = {"found": 50, "wrong": 25, "precision": 50, "f1": 50, "declined_absent": 50}
    assert figures(marks).items() >= (expected | {"recall_at_3": 50, "recall_at_5": 100}).items()
    assert calibration_error(marks) == pytest.approx((2 * 0.45 + 0.8 + 0.1) / 4)
    assert risk_coverage(marks) == [(0.25, 0), (0.5, 0.5), (0.75, 1 / 3), (1, 0.5)]


@pytest.mark.parametrize(
    ("marked", "stage"),
    [
        (mark(["x"], "x", 0.9), None),
        (mark([], "y", 0.1), None),
        (mark([], "y", 0.9), Stage.GUESSING),
        (mark(["x"], "x", 0.1), Stage.THRESHOLD),
        (mark(["x"], "y", 0.9, had_right_candidate=True), Stage.CHOOSING),
        (mark(["x"], "y", 0.9), Stage.READING),
        (mark(["x"], "y", 0.9, rank=None), Stage.RETRIEVAL),
        (mark(["x"], "y", 0.9, rank=None, is_in_documents=False), Stage.EXTRACTION),
    ],
)
def test_a_miss_names_its_stage(marked, stage):
    assert marked.lost_at is stage
