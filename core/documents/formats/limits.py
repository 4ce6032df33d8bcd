"""How much one file may hold. Each limit is well above real use."""

from dataclasses import dataclass

from core.errors import TooLargeError


@dataclass(frozen=True, slots=True)
class Limit:
    most: int
    unit: str
    remedy: str = "split it into smaller files"

    def check(self, amount: float) -> None:
        if amount > self.most:
            raise self.error()

    def error(self) -> TooLargeError:
        return TooLargeError(f"This file has more than {self.most:,} {self.unit}; {self.remedy}.")


MEGABYTE = 1_000_000

PAGES = Limit(5_000, "pages")
SCANNED_PAGES = Limit(500, "scanned pages")
MEGAPIXELS = Limit(100, "megapixels", "save it at a lower resolution")
CELLS = Limit(5_000_000, "cells")
UNPACKED_MEGABYTES = Limit(500, "MB of unpacked content")
MEMBERS = Limit(10_000, "files inside it")
NESTING = Limit(3, "levels of archives or attachments", "unpack it first")
