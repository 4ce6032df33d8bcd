"""Rerank sentences by whether they answer the question, and not merely share its topic."""

from collections.abc import Sequence

from core.documents.context import antecedent, statement, subject
from core.documents.passages import HEADING_SEPARATOR
from core.inference.model import Model
from core.inference.probes import JUDGE_PROMPT
from core.retrieval.retriever import Hit

QUESTION_CHARACTERS = 400
ANTECEDENT_CHARACTERS = 160
TEXT_CHARACTERS = 500


class Judge:
    def __init__(self, model: Model) -> None:
        model.tokenizer.enable_truncation(model.manifest.max_tokens)
        self._model = model
        self.fingerprint = model.manifest.fingerprint

    def weigh(self, question: str, hits: Sequence[Hit]) -> list[float]:
        """For each sentence, the log odds that it answers."""
        if not hits:
            return []
        return list(map(float, self._model.run_texts([prompt(question, hit) for hit in hits])))


def prompt(question: str, hit: Hit) -> str:
    passage = hit.source.passage
    headings = subject(hit.source.document, passage).replace(HEADING_SEPARATOR, ", ")
    return JUDGE_PROMPT.format(
        question=question[-QUESTION_CHARACTERS:],
        context=f"{headings}. {antecedent(passage, hit.index)[:ANTECEDENT_CHARACTERS]}",
        text=statement(passage, hit.index).of(passage.text)[:TEXT_CHARACTERS],
    )
