"""Whether a sentence of a prompt states something that lasts."""

from collections.abc import Iterator
from statistics import mean

from mnemo_tui.core.capture import statements
from mnemo_tui.core.learned.head import Head
from training import examples, word_meanings
from training.examples import Parts, Row
from training.fitting import Example, fit, save, threshold_passing

_LABELS = ("passing", "lasting")
_JUNK = 0.033
_MOST_OF = 0.6
# Memories of these kinds are worded much as a user would say them.
_RULES = ("identity", "preference", "coding_style", "tool_pref", "workflow")
_BORROWED_WEIGHT = 0.25


def train() -> Iterator[str]:
    prompts = examples.split(examples.rows("prompts"), lambda row: row["text"])
    borrowed, scores = list(_labelled(_borrowed().seen, _BORROWED_WEIGHT)), []
    for taught, held_back in prompts.folds():
        trial = _fit([*_labelled(taught), *borrowed])
        scores += [_highest(trial, row["text"]) for row in held_back if not row["lasting"]]
    fitted = _fit([*_labelled(prompts.seen), *borrowed])
    save("capture", fitted._replace(threshold=threshold_passing(scores, _JUNK)))
    yield f"test: {_figures(prompts.test)}"


def _fit(taught: list[Example]) -> Head:
    return fit(taught, _LABELS, freedom=20, meanings=word_meanings.by_feature())


def _borrowed() -> Parts[Row]:
    """The data of the other heads: prompts that state nothing, and memories that are rules."""
    return Parts(
        *(
            [{"text": text, "lasting": []} for text, _ in prompts]
            + [
                {"text": each["text"], "lasting": [each["text"]]}
                for each in memories
                if each["category"] in _RULES
            ]
            for prompts, memories in zip(examples.needs(), examples.memories(), strict=True)
        )
    )


def _labelled(prompts: list[Row], weight: float = 1) -> Iterator[Example]:
    """A sentence that only grazes a lasting statement is left out."""
    for row in prompts:
        spans = [_span(row["text"], each) for each in row["lasting"]]
        for sentence in statements.typed(row["text"]):
            own = _span(row["text"], sentence.text)
            shares = [len(own & span) / min(len(own), len(span)) for span in spans]
            if not 0 < (share := max(shares, default=0)) < _MOST_OF:
                yield Example(_LABELS[share > 0], *sentence.reading(), weight)


def _span(prompt: str, part: str) -> set[int]:
    return set(range(start := prompt.find(part), start + len(part)))


def _highest(head: Head, prompt: str) -> float:
    return max((chance for _, chance in statements.judged(prompt, head)), default=0)


def _figures(prompts: list[Row]) -> str:
    kept, junk = [], []
    for row in prompts:
        found = [_span(row["text"], each.sentence) for each in statements.extract(row["text"])]
        if wanted := [_span(row["text"], each) for each in row["lasting"]]:
            kept.append(any(one & other for one in found for other in wanted))
        else:
            junk.append(bool(found))
    return f"kept {mean(kept):.2f} of {len(kept)}, junk {mean(junk):.3f} of {len(junk)}"
