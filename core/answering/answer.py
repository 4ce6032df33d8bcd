"""An answer as users get it, in the browser, over HTTP and in a terminal."""

import datetime
from enum import StrEnum

from pydantic import BaseModel, Field, computed_field

REFUSAL = "I can't find that"


class Status(StrEnum):
    PENDING = "pending"
    ANSWERED = "answered"
    DECLINED = "declined"
    FAILED = "failed"


class SourceState(StrEnum):
    CURRENT = "current"
    CHANGED = "changed"
    REMOVED = "removed"


class Shown(BaseModel):
    """A passage as it was when the question was asked."""

    document: str
    page: int | None
    heading: str
    text: str
    document_id: int
    date: datetime.date = Field(description="When the file was last changed, or else uploaded.")
    source: SourceState = Field(description="What has become of the document since.")
    picture: str | None = Field(description="The path of a picture of the page, highlighted.")

    @property
    def place(self) -> str:
        page = f", page {self.page}" if self.page else ""
        return f"{self.document}{page}" + (f" · {self.heading}" if self.heading else "")


class Citation(Shown):
    start: int
    end: int

    @property
    def quote(self) -> str:
        return self.text[self.start : self.end]


class Alternative(Citation):
    confidence: float
    disagrees: bool = Field(description="Another document says much the same, with another value.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def answer(self) -> str:
        return self.quote


class Answer(BaseModel):
    turn: str
    conversation: str
    collection: str | None
    question: str
    asked_at: datetime.datetime
    status: Status
    answer: str | None = Field(description="`text[start:end]` of the first citation.")
    verdict: str | None = None
    confidence: float | None = Field(description="How likely the best quote found is right.")
    seconds: float | None
    error: str | None
    citations: list[Citation]
    closest: list[Shown]
    alternatives: list[Alternative]
