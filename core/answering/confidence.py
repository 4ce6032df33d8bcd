"""How likely each candidate is to be right."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from core.answering.features import NO_GAP, Features
from core.errors import UnavailableError
from core.inference.manifest import Role
from core.settings import SHIPPED_WEIGHTS, Settings

log = logging.getLogger(__name__)

Array = NDArray[np.float64]

FIT_WEIGHT = 0.5  # what the right size counts for, beside being right at all
CAUTIOUS_MARGIN = 3.0
MARGIN_SCALE = 2.0


@dataclass(frozen=True)
class Ratings:
    confidence: Array  # the probability of being right
    merit: Array  # the order in which to prefer them


class Rater(Protocol):
    def rate(self, rows: list[Features]) -> Ratings: ...


class FittedRater(BaseModel):
    """A small network that predicts being right, and overlap with the ideal quote."""

    models: dict[Role, str]  # the fingerprints of those that it was fitted with
    features: list[str]
    hidden: list[list[float]]  # a row for each feature, and a last one of biases
    output: list[list[float]]  # likewise for each hidden unit

    def rate(self, rows: list[Features]) -> Ratings:
        inputs = np.array([[row[name] for name in self.features] for row in rows], float)
        hidden, output = np.array(self.hidden), np.array(self.output)
        units = np.tanh(inputs @ hidden[:-1] + hidden[-1])
        right, fit = sigmoid(units @ output[:-1] + output[-1]).T
        return Ratings(right, right + FIT_WEIGHT * fit)


class MarginRater:
    """For a reader with no fitted weights: its best span's lead over "no answer"."""

    def rate(self, rows: list[Features]) -> Ratings:
        margins = np.array([row["passage_margin"] + row["passage_quote_gap"] for row in rows])
        confidence = sigmoid((margins - CAUTIOUS_MARGIN) / MARGIN_SCALE)
        confidence *= [row["passage_quote_gap"] > NO_GAP for row in rows]  # only its own spans
        return Ratings(confidence, confidence)


def sigmoid(logits: Array) -> Array:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def choose_rater(settings: Settings, models: Mapping[Role, str]) -> Rater:
    """The weights that know the most of these models, and none that isn't among them."""
    paths = [settings.confidence] if settings.confidence else SHIPPED_WEIGHTS.glob("*.json")
    suited = [rater for rater in map(_read, paths) if rater.models.items() <= models.items()]
    if suited:
        return max(suited, key=lambda rater: len(rater.models))
    log.warning(
        "No confidence weights fit these models, so only the reader's surest answers are given; "
        "docs/models.md says how to fit some."
    )
    return MarginRater()


def _read(path: Path) -> FittedRater:
    try:
        return FittedRater.model_validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        raise UnavailableError(
            f"{path} holds no confidence weights; correct QUOTH_CONFIDENCE or unset it."
        ) from error
