"""What a recognizer makes of the picture of one line."""

import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Strip = NDArray[np.uint8]

_LEAST_DENSITY = 1.0  # half-width characters for each line height of length


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    confidence: float
    centres: list[float]  # of each character but spaces, from 0 to 1 along the line

    def is_credible(self, strip: Strip, least_confidence: float) -> bool:
        """A model skips the letters of a script that it lacks, and is sure of what is left."""
        letters = "".join(self.text.split())
        length = sum(1 + (unicodedata.east_asian_width(letter) == "W") for letter in letters)
        height, width = strip.shape[:2]
        is_dense = length + 1 >= _LEAST_DENSITY * width / height
        return (
            0 < len(letters) == len(self.centres)
            and is_dense
            and self.confidence >= least_confidence
        )
