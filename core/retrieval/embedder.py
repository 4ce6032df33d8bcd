"""Questions and sentences as unit vectors."""

from collections.abc import Sequence

import numpy as np

from core.documents.context import subject
from core.documents.passages import Passage
from core.inference.model import Model
from core.store.passages import Vectors

MOST_TOKENS = 192


class Embedder:
    def __init__(self, model: Model) -> None:
        model.tokenizer.enable_truncation(min(MOST_TOKENS, model.manifest.max_tokens))
        self._model = model
        self._vocabulary = model.tokenizer.get_vocab()
        self.fingerprint = model.manifest.fingerprint

    def question(self, question: str) -> Vectors:
        prompt = self._model.manifest.prompts.get("query", "")
        return self._model.run_texts([prompt + question]).ravel()

    def passages(self, document: str, passages: Sequence[Passage]) -> list[Vectors]:
        """For each passage, a vector for each sentence, read under its headings."""
        if not passages:
            return []
        prompts = self._model.manifest.prompts
        prompt = prompts.get("document") or prompts.get("passage", "")
        texts = [
            f"{prompt}{subject(document, passage)}: {sentence.of(passage.text)}"
            for passage in passages
            for sentence in passage.sentences
        ]
        ends = np.cumsum([len(passage.sentences) for passage in passages])
        return np.split(self._model.run_texts(texts), ends[:-1])

    def knows_word(self, word: str) -> bool:
        return word in self._vocabulary or f"▁{word}" in self._vocabulary
