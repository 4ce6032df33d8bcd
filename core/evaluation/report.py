"""An evaluation as one HTML file, which needs no network."""

from collections.abc import Mapping, Sequence
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from core.evaluation.figures import figures, reliability, risk_coverage
from core.evaluation.marking import Mark, Stage


def html_report(title: str, runs: Mapping[str, Sequence[Mark]]) -> str:
    """Every run's figures, and the first run's plots and misses."""
    marks = next(iter(runs.values()))
    source = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(source)
    return template.render(
        title=title,
        figures={name: figures(its) for name, its in runs.items()},
        curve=risk_coverage(marks),
        bins=reliability(marks),
        misses={stage: [mark for mark in marks if mark.lost_at is stage] for stage in Stage},
    )
