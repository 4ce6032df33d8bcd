"""Sentence vectors in FAISS: searched in memory, with a snapshot on disk for a quick start."""

from collections.abc import Iterable
from pathlib import Path
from zipfile import BadZipFile

import faiss
import numpy as np

from core.store.passages import Source, Vectors, ids_of

GROWTH_BETWEEN_SNAPSHOTS = 1.1


class VectorIndex:
    """Every sentence goes under its passage's id."""

    def __init__(self, snapshot: Path) -> None:
        self._snapshot = snapshot
        self._index: faiss.Index | None
        try:
            with snapshot.open("rb") as file, np.load(file) as saved:  # its checksum finds damage
                self._index = faiss.deserialize_index(saved["index"])
                self.position = int(saved["position"])
        except (OSError, EOFError, ValueError, KeyError, RuntimeError, BadZipFile):
            self.clear()
        self._saved_size = len(self)

    def __len__(self) -> int:
        return int(self._index.ntotal) if self._index else 0

    def clear(self) -> None:
        self._snapshot.unlink(missing_ok=True)
        self._index, self.position, self._saved_size = None, 0, 0

    def apply(self, added: Iterable[Source], removed: set[int], position: int) -> None:
        for version_id in removed:
            if self._index:
                ids = ids_of(version_id)
                self._index.remove_ids(faiss.IDSelectorRange(ids.start, ids.stop))
        for source in added:
            count, dimensions = source.vectors.shape
            self._index = self._index or faiss.index_factory(
                dimensions, "IDMap,SQfp16", faiss.METRIC_INNER_PRODUCT
            )
            self._index.add_with_ids(source.vectors, np.full(count, source.id))
        self.position = position
        if self._index and (removed or len(self) > self._saved_size * GROWTH_BETWEEN_SNAPSHOTS):
            unfinished = self._snapshot.with_name("unfinished.npz")
            np.savez(unfinished, index=faiss.serialize_index(self._index), position=position)
            unfinished.replace(self._snapshot)
            self._saved_size = len(self)

    def search(self, question: Vectors, sentences: int) -> list[int]:
        """The ids of the passages that hold the nearest sentences, best first."""
        if not self._index:
            return []
        _, ids = self._index.search(question[None], sentences)
        return [passage_id for passage_id in dict.fromkeys(ids[0].tolist()) if passage_id >= 0]
