"""Long work on the store as a whole: the models, the remote and the graph."""

import webbrowser
from pathlib import Path

from mnemo_tui.files.paths import short_path
from mnemo_tui.services import embeddings, remote
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.graph import page
from mnemo_tui.services.health import judge
from mnemo_tui.tui.dialogs.base import Confirm, Notice
from mnemo_tui.tui.flows.memories import warn_of_copies
from mnemo_tui.tui.shell import Shell
from mnemo_tui.tui.text import line
from mnemo_tui.tui.widgets.page import bullet


async def download_model(app: Shell) -> None:
    with app.working("Downloading the model") as work:
        await app.services.call(embeddings.download, work.report)
    with app.working("Reading the memories") as work:
        await app.services.call(embeddings.fill, work.report)
    app.say("The model is ready, and search goes by meaning too")
    app.store_changed.publish(None)


async def download_judge(app: Shell) -> None:
    offer = line(f"The judge is a model that {judge.BENEFIT}. It takes {judge.SIZE}.")
    if await app.ask(Confirm("Download lint's judge?", [offer], "download")):
        with app.working("Downloading the judge") as work:
            await app.services.call(judge.download, work.report)
        app.say("The judge is ready, and lint will use it")
        app.store_changed.publish(None)


async def sync_remote(app: Shell) -> None:
    with app.working("Syncing") as work:
        report = await app.services.call(remote.sync, progress=work.report)
    app.say(f"Remote: {report.summary}")
    if report.problems:
        await app.ask(Notice("Skipped in the remote", map(bullet, report.problems)))
    await warn_of_copies(app, report.notes)


async def open_graph(app: Shell) -> None:
    with app.working("Drawing the graph"):
        path = await app.services.call(page.write, scope=app.scope)
        is_open = await app.services.call(_browse_to, path)
    app.say(f"{'Opened' if is_open else 'No browser started; open'} {short_path(path)}")


def _browse_to(mnemo: Mnemo, path: Path) -> bool:
    # A text browser would take over the terminal that the app is drawing on.
    try:
        browser = webbrowser.get()
    except webbrowser.Error:
        return False
    is_in_terminal = browser.name in ("lynx", "w3m", "links", "elinks", "www-browser")
    return not is_in_terminal and browser.open(path.as_uri())
