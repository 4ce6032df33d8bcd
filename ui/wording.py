"""Phrases that the page and the terminal share."""

from core.answering.answer import SourceState

SINCE = {
    SourceState.CURRENT: "",
    SourceState.CHANGED: "The document has changed since.",
    SourceState.REMOVED: "The document has been removed since.",
}


def sureness(confidence: float) -> str:
    words = "Very sure" if confidence >= 0.85 else "Fairly sure" if confidence >= 0.65 else "Unsure"
    return f"{words} ({min(confidence, 0.99):.0%})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def why_nothing(documents: int, waiting: int) -> str:
    """A reason for a refusal other than that the documents don't say."""
    if not documents:
        return "This collection has no documents yet."
    return f"Still being indexed: {counted(waiting, 'document')}." if waiting else ""
