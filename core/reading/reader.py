"""Read a passage with a transformers question answering model."""

from dataclasses import dataclass

from core.documents.sentences import Extent
from core.inference.model import Model
from core.reading.edges import tidy_span
from core.reading.spans import best_spans
from core.reading.windows import tokens_from, windows

SPANS_PER_WINDOW = 12


@dataclass(frozen=True)
class Span:
    extent: Extent
    score: float  # start logit plus end logit
    no_answer: float  # the same for the window's first token, which stands for "not here"

    @property
    def margin(self) -> float:
        """Comparable across passages, unlike the score."""
        return self.score - self.no_answer


class Reader:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.fingerprint = model.manifest.fingerprint

    def read(self, question: str, subject: str, text: str, part: Extent) -> list[Span]:
        """The best spans in a part of `text`. The model sees the subject, but can't quote it."""
        model, lead = self._model, f"{subject}: "
        shift = part.start - len(lead)
        spans = []
        for window in windows(
            model.tokenizer, question, lead + part.of(text), model.manifest.max_tokens
        ):
            # One window at a time: in int8, a result would depend on its batch mates.
            starts, ends = model.run([window])[0].T
            offsets, no_answer = window.offsets, float(starts[0] + ends[0])
            inside = tokens_from(window, len(lead))
            for first, last, score in best_spans(starts, ends, inside, SPANS_PER_WINDOW):
                start, end = max(part.start, offsets[first][0] + shift), offsets[last][1] + shift
                if any(map(str.isalnum, text[start:end])):
                    spans.append(Span(tidy_span(text, Extent(start, end), part), score, no_answer))
        best: dict[Extent, Span] = {}
        for span in sorted(spans, key=lambda span: -span.margin):
            best.setdefault(span.extent, span)
        return list(best.values())
