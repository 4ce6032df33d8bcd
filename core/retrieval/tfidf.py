"""TF-IDF with cosine similarity (Salton and Buckley 1988): the classic baseline, in memory."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping


class TfidfIndex:
    def __init__(self, passages: Mapping[int, list[str]]) -> None:
        holding = Counter(term for terms in passages.values() for term in set(terms))
        self._rarity = {t: 1 + math.log((1 + len(passages)) / (1 + n)) for t, n in holding.items()}
        self._postings: dict[str, dict[int, float]] = defaultdict(dict)
        for passage_id, terms in passages.items():
            for term, weight in self._unit_vector(terms).items():
                self._postings[term][passage_id] = weight

    def search(self, question_terms: Iterable[str], limit: int) -> dict[int, float]:
        scores: dict[int, float] = defaultdict(float)
        for term, weight in self._unit_vector(question_terms).items():
            for passage_id, its_weight in self._postings[term].items():
                scores[passage_id] += weight * its_weight
        return dict(sorted(scores.items(), key=lambda hit: -hit[1])[:limit])

    def _unit_vector(self, terms: Iterable[str]) -> dict[str, float]:
        counts = Counter(term for term in terms if term in self._rarity)
        weights = {term: (1 + math.log(n)) * self._rarity[term] for term, n in counts.items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}
