"""Choosing a command, the scope, the theme and the keys."""

from textual.content import Content

from mnemo_tui.core.model.project import ALL_SCOPES
from mnemo_tui.services import projects, settings
from mnemo_tui.tui.actions import ACTIONS, GROUPS, MOVING
from mnemo_tui.tui.dialogs import options
from mnemo_tui.tui.dialogs.keys import KeyCatcher
from mnemo_tui.tui.dialogs.picker import Option, Picker
from mnemo_tui.tui.keymap import Keymap, key_label
from mnemo_tui.tui.shell import Shell
from mnemo_tui.tui.text import line, muted
from mnemo_tui.tui.widgets import labels


def _keys(keys: tuple[str, ...]) -> Content:
    return line(" ".join(map(key_label, keys[:1])), "bold $accent")


async def run_command(app: Shell) -> None:
    commands = [
        Option(each, line(each.action.summary), _keys(each.keys))
        for each in app.keymap.offers(app.screen)
        if each.action not in GROUPS[MOVING] and each.action.name != "palette"
    ]
    if chosen := await app.ask(Picker("Commands", commands)):
        app.call_later(app.perform, chosen.value)


async def switch_scope(app: Shell) -> None:
    wide = [ALL_SCOPES, None] if await app.services.call(projects.current) else [ALL_SCOPES]
    scopes: list[Option[str | None]] = [Option(each, line(labels.scope(each))) for each in wide]
    if chosen := await app.ask(
        Picker("Scope", [*scopes, *await options.scopes(app.services)], app.scope)
    ):
        app.scope = chosen.value


async def change_theme(app: Shell) -> None:
    themes = sorted(
        app.available_themes.values(),
        key=lambda each: (not each.name.startswith("mnemo"), each.name),
    )
    choices = [
        Option(each.name, line(each.name), muted("dark" if each.dark else "light"))
        for each in themes
    ]
    if chosen := await app.ask(Picker("Theme", choices, app.theme)):
        app.theme = chosen.value
        await app.services.write(settings.change, "app.theme", chosen.value)


async def change_key(app: Shell) -> None:
    choices = [
        Option(
            each.name, muted(f"{group}: ") + line(each.summary), _keys(app.keymap.keys(each.name))
        )
        for group, actions in GROUPS.items()
        for each in actions
    ]
    if (chosen := await app.ask(Picker("Change the key for", choices))) is None:
        return
    name = chosen.value
    key = await app.ask(KeyCatcher(ACTIONS[name].summary))
    if key is None:
        return
    if key:
        await app.services.write(settings.change, f"keys.{name}", key)
    else:
        await app.services.write(settings.reset, f"keys.{name}")
    app.keymap = Keymap(await app.services.call(lambda mnemo: mnemo.config.keys))
    app.screen.refresh_bindings()
    app.say(f"{ACTIONS[name].summary}: {app.keymap.label(name)}")
