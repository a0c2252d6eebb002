"""Past sessions with an agent, passed through capture."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.progress import Progress
from mnemo_tui.formats.records import Prompt
from mnemo_tui.services import capture
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.importing.report import ImportReport, Remark


def propose(
    mnemo: Mnemo, prompts: Iterable[Prompt], report: ImportReport, progress: Progress
) -> None:
    sessions = defaultdict(list)
    for prompt in prompts:
        sessions[prompt.session].append(prompt)
    for done, (session, said) in enumerate(sessions.items(), 1):
        place = f"session {session}"
        try:
            captured = _capture(mnemo, said)
        except (InvalidError, RefusedError) as error:
            report.problems.append(Remark(place, str(error)))
        else:
            for memory in captured.proposed:
                report.count_memory(memory.scope, pending=True)
            report.skipped += [Remark(place, "the statement is already here")] * captured.known
        progress("capture", done, len(sessions))


def _capture(mnemo: Mnemo, said: list[Prompt]) -> capture.Captured:
    first = said[0]
    there = mnemo.at(first.folder) if first.folder else mnemo
    # Clients log a prompt more than once. The LLM stays out: it would answer differently next time.
    texts = list(dict.fromkeys(each.text for each in said))
    run = partial(
        capture.capture_text, there, texts, session=first.session, at=first.at, llm_seconds=0
    )
    # Capture counts a correction that it hears again, and a second import is not a second time.
    foreseen = run(dry_run=True)
    return run() if foreseen.texts else foreseen
