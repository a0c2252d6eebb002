"""How two texts relate, in English and Chinese.

`is_restatement` is strict, and the only ground for dropping or merging a text unasked.
`judge` is a heuristic, whose verdicts are shown to someone who decides.
"""

from mnemo_tui.core.text.compare.statement import ParsedText, read
from mnemo_tui.core.text.compare.verdict import Verdict, differs_materially, judge
from mnemo_tui.core.text.compare.wording import is_restatement, wording

__all__ = [
    "ParsedText",
    "Verdict",
    "differs_materially",
    "is_restatement",
    "judge",
    "read",
    "wording",
]
