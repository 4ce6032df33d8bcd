"""What every format is read into."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

# Where one character is printed. Pages count from 1; edges run from 0 to BOX_SCALE, from the
# top left of the page as a viewer shows it. A character that we inserted has an empty box.
BOX = np.dtype([(name, "<u2") for name in ("page", "left", "top", "right", "bottom")])
BOX_SCALE = 10_000
Boxes = NDArray[np.void]


class Kind(StrEnum):
    PARAGRAPH = "paragraph"
    ITEM = "item"  # of a list, without its bullet
    ROW = "row"  # of a table, as "Header: cell; Header: cell"
    CODE = "code"


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, list item, table row or code listing, in reading order and without markup."""

    text: str
    kind: Kind = Kind.PARAGRAPH
    headings: tuple[str, ...] = ()  # outermost first
    page: int | None = None  # where it starts
    boxes: Boxes | None = field(default=None, compare=False)  # one for each character of text
    member: str | None = None  # the file that it came from, inside an archive


@dataclass(frozen=True, slots=True)
class Extraction:
    blocks: list[Block]
    notes: list[str] = field(default_factory=list)  # what could not be read, for the user
