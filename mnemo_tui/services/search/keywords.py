"""Which memories hold the query's words, and how much of the query that accounts for.

This is BM25 over the query's total IDF: holding every word scores about 1, and one common word
next to nothing. FTS5 only lists the holders; its own ranking would be too slow for common words.
"""

import difflib
import math
from collections.abc import Iterator, Sequence

import numpy as np

from mnemo_tui.core.search.query import Query
from mnemo_tui.core.text import glossary, stop_words, tokens
from mnemo_tui.models.packing import Floats
from mnemo_tui.services.search.memory_index import Mask, MemoryIndex, Rows
from mnemo_tui.store import keyword_index, mentions
from mnemo_tui.store.database import Database

_MAX_TERMS = 64
_MAX_TRANSLATED = 16
_MAX_MENDED = 4
_NAME, _ORDER, _CHARACTER = 1.3, 0.7, 0.5
# Most pairs of characters that no memory holds straddle two words, and say little.
_UNKNOWN_PAIR = 0.3
_MENDED = 0.7
_LENGTH_PENALTY = 0.165


class Keywords:
    def __init__(self, db: Database, index: MemoryIndex, allowed: Mask, query: Query) -> None:
        self._db, self._index, self._allowed, self._query = db, index, allowed, query
        self._count = int(allowed.sum())
        self._found: dict[tuple[str, ...], Mask] = {}
        self._emphasis = _emphasis(query)
        self._holders = {term: self.holding([term]) for term in self._emphasis}
        self._mended: set[str] = set()
        self._mend_typos()
        self._try_substrings()

    def holding(self, terms: Sequence[str]) -> Mask:
        key = tuple(terms)
        if key not in self._found:
            listed = keyword_index.postings(self._db, terms) if terms else ""
            self._found[key] = self.mask_of(np.fromstring(listed, np.int64, sep=" "))
        return self._found[key]

    def mask_of(self, ids: Sequence[int] | np.ndarray) -> Mask:
        mask = np.zeros(len(self._index), np.bool_)
        mask[self._index.rows_of(ids)] = True
        return mask & self._allowed

    def rarity(self, holders: Mask) -> float:
        count = np.count_nonzero(holders)
        return math.log(1 + (self._count - count + 0.5) / (count + 0.5))

    def credit_entities(self, scopes: tuple[str, ...] | None) -> list[str]:
        """Count an entity's observations as holding its name, and return the entities named."""
        named = []
        for name in mentions.entities_within(self._db, self._query.text, scopes)[:_MAX_TERMS]:
            terms = [term for term in tokens.terms(name) if term in self._holders]
            if terms and set(tokens.terms(name)) <= set(tokens.terms(self._query.text)):
                named.append(name)
                about = self.mask_of(mentions.memories_about(self._db, name))
                self._holders |= {term: self._holders[term] | about for term in terms}
        return named

    def coverage(self) -> Floats:
        return self._summed(
            [(self._holders[term], share) for term, share in self._shares().items()]
        )

    def whole_words(self) -> Mask:
        """The holders of any word. A scrap of Chinese counts only if it stood by itself."""
        alone = {*tokens.words(self._query.text), *self._query.words, *self._query.orders}
        found = np.zeros(len(self._index), np.bool_)
        for term, holders in self._holders.items():
            is_scrap = _is_character(term) or not stop_words.CHINESE.isdisjoint(term)
            if term in alone or not is_scrap:
                found |= holders
        return found

    def translated(self) -> Floats:
        """Like `coverage`, for the query's terms in the other language."""
        total = self._total()
        found = []
        for spellings in list(dict.fromkeys(_translations(self._query)))[:_MAX_TRANSLATED]:
            holders = np.logical_or.reduce([self.holding(_phrase(each)) for each in spellings])
            found.append((holders, self.rarity(holders) / total))
        return np.minimum(self._summed(found), 1)

    def lent_by_neighbours(self, rows: Rows, reach: dict[int, float]) -> Floats:
        """The share of the query that a memory lacks and those stored around it supply."""
        beside = [(*self._index.beside(rows, step), weight) for step, weight in reach.items()]
        lent = np.zeros(len(rows), np.float32)
        for term, share in self._shares().items():
            holders = self._holders[term]
            near = [weight * (holders[others] & together) for others, together, weight in beside]
            lent += share * np.max(near, axis=0) * ~holders[rows]
        return lent

    def _summed(self, parts: list[tuple[Mask, float]]) -> Floats:
        total = np.zeros(len(self._index), np.float32)
        for holders, share in parts:
            total += holders * np.float32(share)
        sizes = self._index.sizes
        total /= 1 + _LENGTH_PENALTY * (np.minimum(sizes / sizes[self._allowed].mean(), 6) - 1)
        return total

    def _shares(self) -> dict[str, float]:
        total = self._total()
        return {
            term: self._weight(term) / total * (_MENDED if term in self._mended else 1)
            for term, holders in self._holders.items()
            if holders.any()
        }

    def _total(self) -> float:
        return sum(map(self._weight, self._holders)) or 1.0

    def _weight(self, term: str) -> float:
        holders = self._holders[term]
        is_unknown_pair = tokens.is_cjk(term) and len(term) == 2 and not holders.any()
        return (
            self._emphasis[term] * self.rarity(holders) * (_UNKNOWN_PAIR if is_unknown_pair else 1)
        )

    def _mend_typos(self) -> None:
        """A word that nothing holds stands for the stored words that it nearly spells or begins."""
        model = self._index.model
        unknown = [word for word in self._unheld() if word.isalpha() and len(word) >= 4]
        for word in unknown[:_MAX_MENDED]:
            term, is_real = tokens.stem(word), model and model.embedder.knows(word)
            stored = sorted(set(keyword_index.terms_like(self._db, term)) - stop_words.ENGLISH)
            meant = [each for each in stored if len(term) >= 5 and each.startswith(term)]
            if not is_real:
                meant += [each for each in stored if sorted(each) == sorted(term)]
                meant += difflib.get_close_matches(term, stored, n=2, cutoff=0.8)
            if meant:
                self._mend(term, np.logical_or.reduce([self.holding([each]) for each in meant[:6]]))

    def _try_substrings(self) -> None:
        """Look for the query's words inside other words.

        This is the last resort of a short query, since it reads every text.
        """
        if len(self._holders) > 2 or any(each.any() for each in self._holders.values()):
            return
        fragments = {tokens.stem(word): word for word in self._unheld() if len(word) >= 3}
        if not self._holders:
            fragments = {self._query.text: self._query.text}
            self._emphasis[self._query.text] = 1.0
        for term, fragment in fragments.items():
            self._mend(term, self.mask_of(keyword_index.containing(self._db, fragment)))

    def _mend(self, term: str, holders: Mask) -> None:
        self._holders[term] = holders
        self._mended.add(term)

    def _unheld(self) -> list[str]:
        held = {term: holders.any() for term, holders in self._holders.items()}
        words = (word for word in self._query.words if not tokens.is_cjk(word))
        return [word for word in words if not held.get(tokens.stem(word), True)]


def _emphasis(query: Query) -> dict[str, float]:
    """How much each term counts. A query of nothing but stop words is searched as it is."""
    groups = [(query.names, _NAME), (query.words, 1.0), (query.orders, _ORDER)]
    if not (query.words or query.orders or query.categories):
        groups.append(((query.text,), 1.0))
    emphasis: dict[str, float] = {}
    for phrases, weight in groups:
        terms = tokens.terms(" ".join(phrases))
        for term in [each for each in terms if each not in stop_words.CHINESE] or terms:
            emphasis.setdefault(term, weight * (_CHARACTER if _is_character(term) else 1))
    return dict(sorted(emphasis.items(), key=lambda item: -item[1])[:_MAX_TERMS])


def _translations(query: Query) -> Iterator[tuple[str, ...]]:
    words = tokens.words(query.text)
    for place, word in enumerate(words):
        if tokens.is_cjk(word):
            yield from map(glossary.english_for, glossary.chinese_terms(word))
        else:
            phrases = (tuple(map(tokens.stem, words[place : place + size])) for size in (1, 2))
            yield from filter(None, map(glossary.chinese_for, phrases))


def _phrase(spelling: str) -> list[str]:
    return (
        tokens.bigrams(spelling) or [spelling]
        if tokens.is_cjk(spelling)
        else tokens.terms(spelling)
    )


def _is_character(term: str) -> bool:
    return len(term) == 1 and tokens.is_cjk(term)
