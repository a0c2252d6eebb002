import pytest

from mnemo_tui.core.text import sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use uv. Never pip!", ["Use uv.", "Never pip!"]),
        (
            "Pin tools, e.g. ruff 0.17. See config.toml",
            ["Pin tools, e.g. ruff 0.17.", "See config.toml"],
        ),
        ("用 uv。不要用 pip！\nthanks", ["用 uv。", "不要用 pip！", "thanks"]),
    ],
)
def test_a_text_is_cut_into_sentences(text, expected):
    assert sentences.split(text) == expected


def test_a_wrapped_paragraph_keeps_its_line_breaks():
    assert sentences.split_wrapped("Run the\ntests.\nPush.") == ["Run the\ntests.", "\nPush."]
