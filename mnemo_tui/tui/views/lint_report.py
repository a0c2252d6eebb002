"""The base of the views that show the lint report."""

from mnemo_tui.core.health import findings
from mnemo_tui.services.health import lint
from mnemo_tui.tui.jobs import coalesced
from mnemo_tui.tui.views.base import View

_QUICK_TO_SCAN = 3000
_JUDGING_SECONDS = 15


class ScanningView(View):
    """A view that shows lint's report.

    A small store is checked again after every write, a large one on entering or on request.
    """

    def __init__(self) -> None:
        super().__init__()
        self.report: findings.Report | None = None
        self.with_dismissed = False

    def show_report(self) -> None:
        raise NotImplementedError

    def enter(self) -> None:
        self.do_recheck()

    def reload(self) -> None:
        if self.report and self.report.scanned <= _QUICK_TO_SCAN:
            self._scan()

    def leave(self) -> None:
        self.workers.cancel_group(self, self._scan.__name__)

    def do_recheck(self) -> None:
        self._scan()

    @coalesced
    async def _scan(self) -> None:
        before, scope = self.report, self.app.scope
        # The first report comes at once, and the judge then amends it turn by turn.
        is_judging = before is not None and before.unjudged > 0
        with self.app.working("Judging" if is_judging else "Checking") as work:
            report = await self.services.call(
                lint.run,
                scope,
                work.report,
                with_dismissed=self.with_dismissed,
                patience=_JUDGING_SECONDS if is_judging else 0,
            )
        if self.report is not before:
            self._scan()  # a fix was made meanwhile, and this report may not know of it
        elif scope == self.app.scope:
            self.report = report
            self.show_report()
            if report.unjudged:
                self._scan()
