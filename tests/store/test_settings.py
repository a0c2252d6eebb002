import pytest

from mnemo_tui.core.errors import ConfigError
from mnemo_tui.services import settings


@pytest.fixture
def config(mnemo):
    mnemo.paths.home.mkdir()
    return mnemo.paths.config


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_setting_is_changed_and_the_rest_of_the_file_stays(mnemo, config, encoding):
    config.write_bytes("# 我的设置\r\n[hooks]\r\ncapture = false # quiet\r\n".encode(encoding))
    settings.change(mnemo, "hooks.recall_items", "3")
    assert (mnemo.config.hooks.capture, mnemo.config.hooks.recall_items) == (False, 3)
    assert (
        config.read_bytes()
        .decode(encoding)
        .startswith("# 我的设置\r\n[hooks]\r\ncapture = false # quiet\r\n")
    )
    settings.reset(mnemo, "hooks.capture")
    assert mnemo.config.hooks.capture


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[hooks\n", "line 1"),
        ("[hooks]\ncaptur = true\n", "did you mean hooks.capture"),
        ('[hooks]\ncapture = "no"\n', "hooks.capture must be true or false"),
        ("[backup]\nkeep = 0\n", "above 0"),
        ("theme = 'x'\n", "outside any"),
    ],
)
def test_a_bad_config_names_the_file_and_the_cause(mnemo, config, text, cause):
    config.write_text(text, encoding="utf-8")
    with pytest.raises(ConfigError, match=cause) as refusal:
        settings.current(mnemo)
    assert str(config) in str(refusal.value)


def test_a_bad_setting_can_be_mended_with_the_command(mnemo, config, cli):
    config.write_text("[hooks]\ncaptur = true\n")
    cli("config", "unset", "hooks.captur")
    cli("config", "set", "keys.archive", "ctrl+x")
    assert cli.json("config")["keys.archive"] == "ctrl+x"
    assert "above 0" in cli("config", "set", "backup.keep", "-2", code=1).stderr
