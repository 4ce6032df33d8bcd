"""BM25 over passages, in a tantivy index on disk."""

import json
import math
import shutil
from collections.abc import Iterable
from pathlib import Path

from tantivy import Document, Index, Occur, Query, SchemaBuilder

from core.retrieval.terms import searchable_text, terms, words
from core.store.passages import Source, version_of

POSITION_FILE = "position.json"
WRITER_BYTES = 64_000_000

_SCHEMA = (
    SchemaBuilder()
    .add_integer_field("passage", fast=True)
    .add_integer_field("version", indexed=True)
    .add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    .add_text_field("words", tokenizer_name="whitespace", index_option="basic")  # for spelling
    .build()
)


class KeywordIndex:
    """The caller holds the folder's lock while it opens or changes one."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            self._open()
            self.position, size = json.loads((folder / POSITION_FILE).read_bytes())
            if size != len(self):
                self.clear()
        except (OSError, ValueError):
            self.clear()

    def __len__(self) -> int:
        return self._searcher.num_docs

    def _open(self) -> None:
        self._index = Index(_SCHEMA, str(self._folder))
        self._index.config_reader("manual")
        self._searcher = self._index.searcher()

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(parents=True)
        self._open()
        self.position = 0

    def apply(self, added: Iterable[Source], removed: Iterable[int], position: int) -> None:
        (self._folder / POSITION_FILE).unlink(missing_ok=True)  # a crash from here on rebuilds it
        writer = self._index.writer(WRITER_BYTES, num_threads=1)
        for version_id in removed:
            writer.delete_documents_by_term("version", version_id)
        for source in added:
            writer.add_document(_document(source))
        writer.commit()
        writer.wait_merging_threads()
        self._open()
        self.position = position
        (self._folder / POSITION_FILE).write_text(json.dumps([position, len(self)]))

    def search(self, question_terms: Iterable[str], limit: int) -> dict[int, float]:
        """Scores by passage id, best first. Term queries keep users' text from being syntax."""
        clauses = [
            (Occur.Should, Query.term_query(_SCHEMA, "terms", term, "freq"))
            for term in dict.fromkeys(question_terms)
        ]
        hits = self._searcher.search(Query.boolean_query(clauses), limit, count=False).hits
        ids = self._searcher.fast_field_values("passage", [address for _, address in hits])
        return {int(id_ or 0): score for id_, (score, _) in zip(ids, hits, strict=True)}

    def rarity(self, term: str) -> float:
        """BM25's inverse document frequency (Robertson and Zaragoza 2009), as Lucene smooths it."""
        holding = min(self._searcher.doc_freq("terms", term), len(self))
        return math.log(1 + (len(self) - holding + 0.5) / (holding + 0.5))

    def has_term(self, term: str) -> bool:
        return self._searcher.doc_freq("terms", term) > 0

    def words_starting(self, prefix: str) -> dict[str, int]:
        """With the number of passages that hold each."""
        return dict(self._searcher.terms_with_prefix("words", prefix))


def _document(source: Source) -> Document:
    text = searchable_text(source)
    document = Document()
    document.add_integer("passage", source.id)
    document.add_integer("version", version_of(source.id))
    document.add_text("terms", " ".join(terms(text)))
    document.add_text("words", " ".join(word for word in words(text) if word.isalpha()))
    return document
