"""Whether a hit bears on a prompt: with the default model, with any other, and with none."""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import mean
from typing import NamedTuple

from mnemo_tui.core.learned import features
from mnemo_tui.core.learned.head import Head
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.search import relevance
from mnemo_tui.core.search.query import has_subject, refine
from mnemo_tui.services import settings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.search import relevant
from training import examples, stores
from training.examples import Row
from training.fitting import SEED, Example, fit, save, threshold_passing
from training.heads import need

_LABELS = ("beside the point", "bears on it")
_SPEAKING_UNASKED = 0.08
_PARTICULAR_TO_A_MODEL = ("score",)
_SMALL_STORE = 5
_SHARE_ALSO_SMALL, _SHARE_ALSO_LARGE = 0.3, 0.1


class Trial(NamedTuple):
    """One prompt in one store. The lists have an item for each leading hit."""

    store: str
    has_answer: bool
    signals: list[dict[str, float]]
    gold: list[bool]
    welcome: list[bool]


def train() -> Iterator[str]:
    projects = examples.projects()
    judges = _need_heads(projects)
    with stores.holding([*projects.seen, *projects.test]) as mnemo:
        for names in (
            (relevant.WITH_DEFAULT_MODEL, relevant.WITH_OTHER_MODEL),
            (relevant.WITHOUT_MODEL,),
        ):
            seen, test = (
                list(_trials(mnemo, part, judges, projects.seen))
                for part in (projects.seen, projects.test)
            )
            for name in names:
                hidden = _PARTICULAR_TO_A_MODEL if name == relevant.WITH_OTHER_MODEL else ()
                save(name, fitted := _fit(seen, hidden))
                for store in ("whole", "small", "large"):
                    yield f"{name}, test, {store} stores: {_figures(fitted, test, store)}"
            settings.change(mnemo, "model.name", "no/model")


def _need_heads(projects: examples.Parts[Row]) -> dict[str, Head]:
    """For each prompt, a head that was not trained on its project, as will be so in use."""
    judges = {}
    for held_back in [*(fold for _, fold in projects.folds()), projects.test]:
        unseen = {prompt["text"] for project in held_back for prompt in _prompts(project)}
        head = need.fitted([each for each in examples.needs().seen if each[0] not in unseen])
        judges |= dict.fromkeys(unseen, head)
    return judges


def _prompts(project: Row) -> list[Row]:
    others = [*project["irrelevant"], *project["chatter"]]
    return [*project["questions"], *({"text": text, "gold": [], "ok": []} for text in others)]


def _trials(
    mnemo: Mnemo, projects: Sequence[Row], judges: dict[str, Head], crowd: Sequence[Row]
) -> Iterator[Trial]:
    """Each prompt in its project's store, and some also among five memories or a thousand."""
    random = Random(SEED)
    crowded = {each for project in crowd for each in project["ids"].values()}
    for project in projects:
        own = list(project["ids"].values())
        for prompt in _prompts(project):
            gold, ok = (
                {project["ids"][key] for key in prompt.get(kind, ())} for kind in ("gold", "ok")
            )
            held = {"whole": set(own)}
            if random.random() < _SHARE_ALSO_SMALL:
                held["small"] = set(random.sample(own, _SMALL_STORE)) | (
                    gold if random.random() < 0.5 else set()
                )
            if random.random() < _SHARE_ALSO_LARGE:
                held["large"] = crowded.union(own)
            query = refine(prompt["text"])
            needs = judges[prompt["text"]].probabilities(features.of_text(query.text))
            for store, ids in held.items():
                among = Selection(ids=tuple(sorted(ids)))
                hits, size = (
                    relevant.candidates(mnemo, query, among) if has_subject(query) else ([], 1)
                )
                found = [hit.memory.id for hit in hits[: relevance.JUDGED]]
                yield Trial(
                    store,
                    has_answer=bool(gold & ids),
                    signals=relevance.evidence(hits, needs, size),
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
    helped = mean(any(trial.gold[:count]) for trial, count in counts if trial.has_answer)
    silent = mean(not count for trial, count in counts if not trial.has_answer)
    precision = mean([each for trial, count in counts for each in trial.welcome[:count]] or [0])
    return f"helped {helped:.2f}, silent {silent:.2f}, precision {precision:.2f}"
