"""What the pipeline decides, before it is stored."""

from dataclasses import dataclass
from enum import StrEnum

from core.documents.sentences import Extent
from core.store.passages import Source


class Role(StrEnum):
    CITED = "cited"
    CLOSEST = "closest"
    ALTERNATIVE = "alternative"
    DISAGREES = "disagrees"


@dataclass(frozen=True)
class Quote:
    role: Role
    source: Source
    extent: Extent | None = None
    confidence: float | None = None

    @property
    def text(self) -> str:
        return self.extent.of(self.source.passage.text) if self.extent else self.source.passage.text

    @property
    def page(self) -> int | None:
        passage = self.source.passage
        return passage.page_at(self.extent.start) if self.extent else passage.page


@dataclass(frozen=True)
class Reply:
    confidence: float
    quotes: list[Quote]

    @property
    def answer(self) -> Quote | None:
        return next((quote for quote in self.quotes if quote.role is Role.CITED), None)
