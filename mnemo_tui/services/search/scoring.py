"""Scoring, in three passes: every memory cheaply, the best in their context, a few in detail."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from mnemo_tui.core.model import inference
from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.search import ranking
from mnemo_tui.core.search.query import Query
from mnemo_tui.core.search.ranking import Hit, Weights
from mnemo_tui.core.text import date_phrases, tokens
from mnemo_tui.models.embedder import Meaning
from mnemo_tui.models.packing import Floats, unit, unpack
from mnemo_tui.services import embeddings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.embeddings import Model
from mnemo_tui.services.search import association, fine_meaning, memory_index
from mnemo_tui.services.search.keywords import Keywords
from mnemo_tui.services.search.memory_index import NO_SESSION, Mask, MemoryIndex, Rows
from mnemo_tui.store import mentions, selections

Signals = dict[str, Floats]

_SEEDS, _POOL, _WIDER = 300, 30, 3
# Meaning alone admits nothing unless the best cosine is this high, and then those near the best.
_MIN_BEST_COSINE, _MIN_COSINE, _MIN_SHARE_OF_BEST = 0.19, 0.12, 0.42
_FAINT_COSINE = 0.08
# How much the memories before (negative steps) and after lend to one of the same session.
_REACH = {-1: 1.0, 1: 0.6, -2: 0.6, 2: 0.4}
# Things are told soon after they happen, and seldom before.
_DAYS_EARLY, _DAYS_LATE = 1.5, 7.0
_LINK_SOURCES, _LINK_NAMES, _LINK_FAN_OUT = 2, 6, 8
_LINK_MIN_SCORE = 0.35
_FEW_CHARACTERS = 6
_DAY = 86_400


@dataclass(frozen=True)
class Request:
    query: Query
    selection: Selection
    limit: int
    weights: Weights
    embedding_seconds: float
    """How long to spend on memories that have no vector yet."""


def rank(mnemo: Mnemo, request: Request) -> list[Hit]:
    """The best memories that have some evidence of their own, in no order."""
    with memory_index.current(mnemo) as index:
        allowed = index.mask(mnemo.db, request.selection)
        if not allowed.any():
            return []
        index.embed_missing(mnemo, allowed, request.embedding_seconds)
        return _Ranking(mnemo, request, index, allowed).hits()


class _Ranking:
    def __init__(self, mnemo: Mnemo, request: Request, index: MemoryIndex, allowed: Mask) -> None:
        self.mnemo, self.index, self.allowed = mnemo, index, allowed
        self.query, self.selection, self.weights = request.query, request.selection, request.weights
        self.settings = mnemo.config.recall
        self.pool = max(_POOL, 2 * request.limit) * (_WIDER if self.query.wants_everything else 1)
        # The model and SQLite both let go of the interpreter, so they work side by side.
        meaning = mnemo.cached(_meaning_of, _one_thread).submit(
            _meaning_of, self.query, index.model
        )
        self.keywords = Keywords(mnemo.db, index, allowed, self.query)
        self.entities = self.keywords.credit_entities(self.selection.scopes)
        self.coverage, self.translated = self.keywords.coverage(), self.keywords.translated()
        self.as_notes = self._as_notes()
        self.meaning = meaning.result()
        self.readable = np.sqrt(index.readable_share) * (
            self.meaning.readable_share if self.meaning else 0
        )

    def hits(self) -> list[Hit]:
        signals, relevant = self._broad_signals()
        rough = _total(signals)
        signals["links"] = self._links(rough * relevant)
        relevant |= signals["links"] > 0
        rough += signals["links"]
        rows = _best(rough, relevant, max(_SEEDS, self.pool))
        near = [self.index.beside(rows[: self.pool], step)[0] for step in _REACH]
        rows = np.flatnonzero(relevant & self._marked(np.concatenate([rows, *near])))
        signals = {name: values[rows] for name, values in signals.items()}
        signals["context"] = self._context(rows, signals["meaning"] + signals["keywords"])
        kept = np.argsort(-_total(signals), kind="stable")[: self.pool]
        signals = {name: values[kept] for name, values in signals.items()}
        return self._detailed(rows[kept], signals)

    def _as_notes(self) -> float:
        """How far to compare the memories as working notes: wholly, if half of them are.

        The store decides, so that all of its memories are scored on one scale.
        """
        notes = self.allowed & ~self._of_category(Category.PREFERENCE, Category.EVENT)
        return min(1.0, 2 * np.count_nonzero(notes) / np.count_nonzero(self.allowed))

    def _broad_signals(self) -> tuple[Signals, Mask]:
        """Work out the signals of every row, and which rows are relevant.

        Until the last pass, the cosine stands in for the word-level signals.
        """
        weights, zeros = self.weights, np.zeros(len(self.index), np.float32)
        cosines, associated = zeros, zeros
        if self.meaning:
            helpful = association.of(self.mnemo, self.query, self.meaning.vector)
            cosines, associated = self.index.products(self.meaning.vector, helpful)
        cosines = cosines.clip(0)
        keyword_weight = weights.keywords * (2 if self.query.is_brief else 1)
        # Unspaced text leans on keywords whatever the model: its words get no vectors of their own.
        least_unread = 0.75 if tokens.count_cjk(self.query.text) else 0
        unread = weights.keywords_unread * (1 - self.readable).clip(least_unread)
        dated = self._dated()
        signals = {
            "meaning": cosines * self.readable * weights.all_meaning,
            "association": associated * self.readable * self.as_notes * weights.association,
            "keywords": self.coverage * (keyword_weight + unread),
            "translation": self.translated
            * (weights.translation + weights.translation_unread * (1 - self.readable)),
            "category": self._in_asked_categories() * weights.category,
            "date": dated * weights.date,
        }
        relevant = (
            self._close_in_meaning(cosines * np.sqrt(self.readable)) | self.keywords.whole_words()
        )
        relevant |= (signals["translation"] > 0) | (signals["category"] > 0)
        # "What did we do yesterday" has no subject but the date.
        relevant |= (dated == 1) & self.query.is_brief
        # Faint evidence starts no list, but may fill that of a query which is more than a look-up.
        is_long = not self.query.is_brief or tokens.count_cjk(self.query.text) > _FEW_CHARACTERS
        if is_long and (relevant & self.allowed).any():
            nearness = np.maximum(cosines * (self.readable > 0), signals["association"])
            relevant |= (self.coverage > 0) | (nearness >= _FAINT_COSINE)
        return signals, relevant & self.allowed

    def _close_in_meaning(self, cosines: Floats) -> Mask:
        best = float(cosines[self.allowed].max())
        share = 0 if self.query.wants_everything else _MIN_SHARE_OF_BEST
        return (cosines >= max(_MIN_COSINE, share * best)) & (best >= _MIN_BEST_COSINE)

    def _in_asked_categories(self) -> Floats:
        shares = np.zeros(len(self.index), np.float32)
        for category, share in self.query.categories.items():
            shares[self._of_category(category)] = share
        return shares

    def _of_category(self, *categories: Category) -> Mask:
        return self.index.mask(self.mnemo.db, replace(self.selection, categories=categories))

    def _dated(self) -> Floats:
        """1 for what was stored at the time that the query names, fading on either side."""
        created, nearness = self.index.created, np.zeros(len(self.index), np.float32)
        for start, end in date_phrases.spans(self.query.text, self.mnemo.now().astimezone()):
            early = np.maximum(start.timestamp() - created, 0) / (_DAYS_EARLY * _DAY)
            late = np.maximum(created - end.timestamp(), 0) / (_DAYS_LATE * _DAY)
            np.maximum(nearness, np.exp(-np.minimum(early + late, 20)), out=nearness)
        return nearness

    def _links(self, scores: Floats) -> Floats:
        """The second hop: a rare name in a top hit lifts the other memories about that name."""
        db, lifted = self.mnemo.db, np.zeros(len(scores), np.float32)
        asked = set(tokens.terms(self.query.text))
        for row in _best(scores, scores > _LINK_MIN_SCORE, _LINK_SOURCES):
            names = mentions.of_memory(db, int(self.index.ids[row]))
            names += mentions.related_names(db, [*self.entities, *names], self.selection.scopes)
            for name in [each for each in names if set(tokens.terms(each)) - asked][:_LINK_NAMES]:
                about = self.keywords.mask_of(mentions.memories_about(db, name))
                if np.count_nonzero(about) <= _LINK_FAN_OUT:  # or it is too common already
                    about |= self.keywords.holding(tokens.terms(name))
                if np.count_nonzero(about) <= _LINK_FAN_OUT:
                    lifted[about] = np.maximum(lifted[about], self.weights.link * scores[row])
        # A link sets a floor under a score and adds nothing above it.
        return (lifted - scores).clip(0)

    def _context(self, rows: Rows, relevance: Floats) -> Floats:
        """What a memory gains from the best of its session and from those stored around it."""
        sessions, sizes, weights = self.index.sessions[rows], self.index.sizes, self.weights
        if not self.settings.narrative or not sessions.any():
            return np.zeros(len(rows), np.float32)
        best = np.zeros(sessions.max() + 1, np.float32)
        np.maximum.at(best, sessions, relevance)
        context: Floats = weights.session * (best[sessions] - relevance)
        context += weights.neighbours * self.keywords.lent_by_neighbours(rows, _REACH)
        # In a record of events, a short remark seldom answers anything.
        substance = np.log(sizes[rows] / sizes[self.allowed].mean()).clip(-1.5, 0.7)
        substance *= weights.substance * self._of_category(Category.EVENT)[rows]
        context += np.maximum(substance, -relevance / 2)
        context[sessions == NO_SESSION] = 0
        return context

    def _detailed(self, rows: Rows, signals: Signals) -> list[Hit]:
        ids = self.index.ids[rows].tolist()
        # Read through the selection again: it alone knows what has expired or been erased.
        found = selections.find(self.mnemo.db, replace(self.selection, ids=tuple(ids)))
        signals |= self._finer_meaning(rows, signals)
        mood, now = inference.infer_emotion(self.query.text), self.mnemo.now()

        def scored(memory: Memory, place: int) -> Hit:
            shares = {name: float(values[place]) for name, values in signals.items()}
            shares |= ranking.wording_signals(self.query, memory.text, self.weights)
            relevance = sum(shares.values())
            standing = ranking.score_adjustments(memory, mood, now, self.settings, self.weights)
            return ranking.hit(memory, shares | {k: v * relevance for k, v in standing.items()})

        places = {memory_id: place for place, memory_id in enumerate(ids)}
        return [scored(memory, places[memory.id]) for memory in found]

    def _finer_meaning(self, rows: Rows, signals: Signals) -> Signals:
        """Replaces the part of `meaning` that stood in for the word-level signals."""
        model, query, weights = self.index.model, self.meaning, self.weights
        ids, readable = self.index.ids[rows], self.readable[rows]
        if not (model and query and readable.any()):
            return {}
        stored = embeddings.stored_vectors(self.mnemo, model, ids[readable > 0].tolist())
        read = np.flatnonzero(np.isin(ids, list(stored)))
        if not len(read):
            return {}
        packed, _, packed_words = zip(*(stored[each] for each in ids[read].tolist()), strict=True)
        holders = (self.keywords.holding([tokens.stem(word)]) for word in query.words)
        rarities = np.array([self.keywords.rarity(each) for each in holders], np.float32)

        whole, words, topic = signals["meaning"].copy(), *np.zeros((2, len(rows)), np.float32)
        as_notes, as_others = self.as_notes, 1 - self.as_notes
        weight = as_notes * weights.note_meaning + as_others * weights.meaning
        whole[read] *= weight / weights.all_meaning
        close = fine_meaning.by_words(query, rarities, packed_words, as_notes, weights)
        # The words of the query that found no translation are covered by nothing.
        words[read] = close * readable[read] * query.readable_share
        finer = {"meaning": whole, "word meaning": words}
        relevance = _total(signals | finer)[read]
        agreement = fine_meaning.topic_agreement(unit(unpack(packed, len(query.vector))), relevance)
        agreement *= as_others * weights.topic * readable[read]
        topic[read] = np.maximum(agreement, -abs(relevance) / 2)
        return finer | {"topic": topic}

    def _marked(self, rows: Rows) -> Mask:
        mask = np.zeros(len(self.index), np.bool_)
        mask[rows] = True
        return mask


def _one_thread() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, "query-meaning")


def _meaning_of(query: Query, model: Model | None) -> Meaning | None:
    if model is None:
        return None
    words = (*query.words, *query.orders) or tokens.words(query.text)
    return model.embedder.embed(query.text) if any(map(model.embedder.can_read, words)) else None


def _total(signals: Signals) -> Floats:
    total: Floats = np.add.reduce(list(signals.values()))
    return total


def _best(scores: Floats, among: Mask, count: int) -> Rows:
    """Give the rows with the highest scores, best first."""
    rows = np.flatnonzero(among)
    if len(rows) > count:
        rows = rows[np.argpartition(-scores[rows], count)[:count]]
    return rows[np.argsort(-scores[rows], kind="stable")]
