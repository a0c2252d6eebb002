"""The examples hold placeholders, so that no scanner takes them for a leak."""

import random
from pathlib import Path

import pytest

from benchmarks.secret_check import filled
from mnemo_tui.core.safety.secrets import SecretError, find_secret, refuse_secrets

SHORTHANDS = {
    "{uuid}": "{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}",
    "{word}": "tulipgarden",
    "{phrase}": "blue-otter-lamp",
    "{chosen}": "Harbour#{digits:4}",
    "{dashes}": "-----",
}


def examples(name):
    return Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()


def fillings(example, count=20):
    for short, long in SHORTHANDS.items():
        example = example.replace(short, long)
    dice = random.Random(1)
    return [filled(example, dice) for _ in range(count)]


@pytest.mark.parametrize("example", examples("refused.txt"))
def test_a_secret_is_found(example):
    """A short random value now and then reads like a word."""
    missed = [text for text in fillings(example) if not find_secret(text)]

    assert len(missed) <= 1, missed


@pytest.mark.parametrize("example", examples("accepted.txt"))
def test_names_pointers_hashes_code_and_prose_are_no_secrets(example):
    assert not any(map(find_secret, fillings(example)))


@pytest.mark.parametrize(
    ("example", "rule"),
    [
        ("push with ghp_{alnum:36}", "GitHub token"),
        ("sk-ant-{alnum:40}", "Anthropic API key"),
        ("redis://:{chosen}@cache", "password in a URL"),
    ],
)
def test_a_refusal_names_the_rule_and_never_the_value(example, rule):
    (text,) = fillings(example, count=1)

    with pytest.raises(SecretError, match=rule) as refusal:
        refuse_secrets("a harmless text", text)
    assert text[-10:] not in str(refusal.value)
