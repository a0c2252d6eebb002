"""Whether a memory has anything to tell an agent that has just met its anchor.

Much that names a command only says to run it, and much that names a path only says where it is.
Neither is news to an agent that is running the command or reading the file.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.source import AnchorKind
from mnemo_tui.core.sessions.anchor_match import covers
from mnemo_tui.core.text.tokens import cues

_SOURCE_FOLDERS = frozenset({"src", "source", "lib", "app", "apps", "packages", "pkg", "internal"})
_FEWEST_FILES_IN_BROAD = 20
_MOST_MEMORIES_OF_A_FOLDER = 12
_MOST_ANCHORS_OF_A_KIND = 5

_HANDS_OFF = cues(
    r"(?:never|(?:do|must|should) not|(?:do|must|should)n['’]?t)(?: \w+)? "
    r"(?:hand-)?(?:(?:edit|touch)(?:ed)?|modif(?:y|ied)|(?:change|delete)d?)",
    "(?:不要|别|禁止|不能|勿).{0,4}(?:改|编辑|动|删)",
)
_CAUTION = cues(
    r"never|not|\w+n['’]t|only|unless|first|avoid|careful|needs?|requires?|but|because|otherwise"
    r"|wipes?|drops?|deletes?|destroys?|overwrites?|breaks?|hangs?|slow|flaky|takes|prod\w*",
    "不|别|禁止|只能|先|需要|小心|注意|清空|删|慢|生产",
)
_RULE = cues("must|always|should|before", "必须|总是|之前")
_LEADS_TO_COMMAND = re.compile(r"(?i)(?:\b(?:run|use|with|via)|[:：→用跑]|运行|执行|\n)[ `$*]*$")
_ON_RUNNING = re.compile(r"(?i)\b(?:before|after|when|if|once)(?: \w+){0,2}[ `]*$")
_HOW_TO_RUN = re.compile(r"(?i)[ `]*(?:(?:with|from|in|inside|as|on|against)\b|[时前后])")
_PURPOSE = re.compile(r"[ `]*(?:for|to) ")
_LEADS_TO_PATH = re.compile(r"(?i)(?:\b(?:see|(?:located|lives?) in|location:)|参?见|位于)[ `*[]*$")
_DESCRIBED = re.compile(r"[`*/]*(?: +[-–—#] |[:：])")
_COMMON_ERROR = re.compile(
    r"(?:Type|Value|Key|Index|Attribute|Name|Runtime|Assertion|Syntax|Import|Reference|Range|OS|IO"
    r"|ModuleNotFound|FileNotFound|NullPointer|IllegalArgument|IllegalState)(?:Error|Exception)"
    r"|ENOENT|(?i:(?:\w+ )?(?:not found|fail(?:ed|s)?|error|warning))"
)


def forbids_edits(text: str) -> bool:
    return _HANDS_OFF.search(text) is not None


def is_warning(text: str) -> bool:
    return bool(_CAUTION.search(text) or _RULE.search(text))


def is_broad(anchor: str, files: Sequence[str], memories: int) -> bool:
    """Whether so much of a project's files or memories is in a folder that it singles out none."""
    folder = "/".join(takewhile(lambda part: "*" not in part, anchor.split("/")))
    if folder in _SOURCE_FOLDERS or memories > _MOST_MEMORIES_OF_A_FOLDER:
        return True
    share = 0.5 if "/" in folder else 0.25
    covered = sum(covers(anchor, each) for each in files if each.startswith(folder))
    return covered >= max(_FEWEST_FILES_IN_BROAD, share * len(files))


def has_closer_anchor(memory: Memory, folder: str) -> bool:
    """Whether the memory is about something inside the folder, and names that only to place it."""
    return any(each.value.startswith(f"{folder}/") for each in memory.anchors)


def only_points(memory: Memory, kind: AnchorKind, spelling: str) -> bool:
    """Whether the memory only recommends the command or locates the path, or lists many such."""
    if sum(each.kind is kind for each in memory.anchors) > _MOST_ANCHORS_OF_A_KIND:
        return True
    before, found, after = memory.text.rpartition(spelling)
    # Of a long text, only the heading and the anchor's own line speak of the anchor.
    lines = (before.partition("\n")[0], before.rpartition("\n")[2], after.partition("\n")[0])
    if not found or _CAUTION.search(" ".join(lines)):
        return False
    # In a file, "`x` - what it is" is an entry of an index. Stored alone, it has more to say.
    if memory.source.file and _DESCRIBED.match(after) and not _RULE.search(after):
        return True
    if kind is AnchorKind.PATH:
        return bool(_LEADS_TO_PATH.search(before)) and not _RULE.search(memory.text)
    is_about_running = _ON_RUNNING.search(before) or _HOW_TO_RUN.match(after)
    is_advice = _LEADS_TO_COMMAND.search(before) or _PURPOSE.match(after)
    return bool(is_advice) and not is_about_running


def is_common_error(anchor: str) -> bool:
    """Whether any failure might print it, as it might `TypeError`."""
    return _COMMON_ERROR.fullmatch(anchor) is not None
