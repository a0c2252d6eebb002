"""The rules for comparing texts, in English and Chinese.

`is_restatement` is strict, and the only ground for dropping or merging a text unasked. Whether
texts repeat or contradict each other is for the trained heads of `core/pairs`.
"""

from mnemo_tui.core.text.compare.differences import differs_materially, is_variant, says_otherwise
from mnemo_tui.core.text.compare.statement import ParsedText, read
from mnemo_tui.core.text.compare.wording import is_restatement, wording

__all__ = [
    "ParsedText",
    "differs_materially",
    "is_restatement",
    "is_variant",
    "read",
    "says_otherwise",
    "wording",
]
