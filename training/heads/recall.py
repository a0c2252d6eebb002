"""Whether a hit bears on a prompt: with the default model, with any other, and with none."""

from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random
from statistics import mean
from typing import NamedTuple
from unittest.mock import patch

from mnemo_tui.core.learned.head import Head
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.search import relevance
from mnemo_tui.core.search.query import has_subject, need_head, refine
from mnemo_tui.models.packing import Floats
from mnemo_tui.services import settings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.search import relevant
from training import examples, stores
from training.examples import Row
from training.fitting import SEED, Example, fit, save, threshold_passing
from training.heads import association, need

_LABELS = ("beside the point", "bears on it")
_SPEAKING_UNASKED = 0.07
_PARTICULAR_TO_A_MODEL = ("score",)
_SMALL_STORE = 10
_SHARE_TRIED = {"whole": 1, "small": 0.3, "large": 0.1, "lacking": 1}
_OWN_TO_A_PROJECT = ("project", "event", "case")


class Trial(NamedTuple):
    """One prompt in one store. The lists have an item for each leading hit."""

    store: str
    has_answer: bool
    signals: list[dict[str, float]]
    gold: list[bool]
    welcome: list[bool]


class Fold(NamedTuple):
    """Some projects, with what was learnt without them: in use, too, every project is new."""

    projects: list[Row]
    need: Head
    association: Floats


def train() -> Iterator[str]:
    projects = examples.projects()
    folds = [_fold(*each) for each in (*projects.folds(), (projects.seen, projects.test))]
    with stores.holding([each for fold in folds for each in fold.projects]) as mnemo:
        crowd = _crowd([each for fold in folds[:-1] for each in fold.projects])
        for names in (
            (relevant.WITH_DEFAULT_MODEL, relevant.WITH_OTHER_MODEL),
            (relevant.WITHOUT_MODEL,),
        ):
            *seen, test = (_trials(mnemo, fold, crowd) for fold in folds)
            for name in names:
                hidden = _PARTICULAR_TO_A_MODEL if name == relevant.WITH_OTHER_MODEL else ()
                save(name, fitted := _fit(list(chain(*seen)), hidden))
                for store in _SHARE_TRIED:
                    yield f"{name}, test, {store} stores: {_figures(fitted, test, store)}"
            settings.change(mnemo, "model.name", "no/model")


def _fold(taught: list[Row], held_back: list[Row]) -> Fold:
    unseen = {prompt["text"] for project in held_back for prompt in _prompts(project)}
    judge = need.fitted([each for each in examples.needs().seen if each[0] not in unseen])
    return Fold(
        [each for each in held_back if each["questions"]],
        judge._replace(threshold=need_head().threshold),
        association.fitted(taught),
    )


def _prompts(project: Row) -> list[Row]:
    others = [*project["irrelevant"], *project["chatter"]]
    return [*project["questions"], *({"text": text, "gold": [], "ok": []} for text in others)]


def _crowd(projects: Sequence[Row]) -> set[int]:
    """Memories to fill a large store with. Another project's rules would often be right too."""
    facts = [
        project["ids"][each["key"]]
        for project in projects
        for each in project["memories"]
        if each["category"] in _OWN_TO_A_PROJECT
    ]
    return set(Random(SEED).sample(facts, relevance.LARGEST_TAUGHT_STORE))


def _trials(mnemo: Mnemo, fold: Fold, crowd: set[int]) -> list[Trial]:
    random = Random(SEED)
    refine.cache_clear()
    with (
        patch("mnemo_tui.core.search.query.need_head", lambda: fold.need),
        patch("mnemo_tui.services.search.association.matrix", lambda: fold.association),
    ):
        return [
            trial
            for project in fold.projects
            for prompt in _prompts(project)
            for trial in _tried(mnemo, prompt, project["ids"], crowd, random)
        ]


def _tried(
    mnemo: Mnemo, prompt: Row, ids: dict[str, int], crowd: set[int], random: Random
) -> Iterator[Trial]:
    """Try a prompt in its project's store, and now and then in a store of another kind."""
    own, gold, ok = ({ids[key] for key in keys} for keys in (ids, prompt["gold"], prompt["ok"]))
    few = set(random.sample(sorted(own), random.randint(1, _SMALL_STORE)))
    held = {
        "whole": own,
        "small": few | random.choice((gold, few)),
        "large": own | crowd,
        "lacking": own - gold - ok if gold else set(),
    }
    query = refine(prompt["text"])
    for store, memories in held.items():
        if random.random() < _SHARE_TRIED[store] and memories:
            among = Selection(ids=tuple(sorted(memories)))
            hits, size = relevant.candidates(mnemo, query, among) if has_subject(query) else ([], 1)
            found = [hit.memory.id for hit in hits[: relevance.JUDGED]]
            yield Trial(
                store,
                has_answer=bool(gold & memories),
                signals=relevance.evidence(hits, query, size),
                gold=[each in gold for each in found],
                welcome=[each in gold | ok for each in found],
            )


def _fit(trials: list[Trial], hidden: Sequence[str]) -> Head:
    """The threshold is set by how often a prompt that nothing bears on may get a memory."""
    taught = [
        Example(_LABELS[welcome], signals={k: v for k, v in signals.items() if k not in hidden})
        for trial in trials
        for signals, welcome in zip(trial.signals, trial.welcome, strict=True)
    ]
    head = fit(taught, _LABELS, freedom=1)
    idle = [trial for trial in trials if trial.store == "whole" and not trial.has_answer]
    leading = [head.probability(signals=each.signals[0]) if each.signals else 0 for each in idle]
    return head._replace(threshold=threshold_passing(leading, _SPEAKING_UNASKED))


def _figures(head: Head, trials: list[Trial], store: str) -> str:
    trials = [trial for trial in trials if trial.store == store]
    counts = [(trial, relevance.count_bearing(trial.signals, head)) for trial in trials]
    helped = mean([any(trial.gold[:count]) for trial, count in counts if trial.has_answer] or [0])
    silent = mean(not count for trial, count in counts if not trial.has_answer)
    precision = mean([each for trial, count in counts for each in trial.welcome[:count]] or [0])
    return f"helped {helped:.2f}, silent {silent:.2f}, precision {precision:.2f}"
