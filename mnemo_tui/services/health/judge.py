"""The entailment model, which lint uses once the user has asked for its download."""

from typing import TYPE_CHECKING

from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.core.text import glossary
from mnemo_tui.models import model_files
from mnemo_tui.models.model_files import ModelError, ModelFiles
from mnemo_tui.services.context import Mnemo

if TYPE_CHECKING:
    from mnemo_tui.models.entailment import Entailment

NAME = model_files.JUDGE
COMMAND = model_files.JUDGE_COMMAND
SIZE = "290 MB"
BENEFIT = "finds more contradictions and duplicates in English"

_MAX_CHARACTERS = 400


def is_present(mnemo: Mnemo) -> bool:
    try:
        require(mnemo)
    except ModelError:
        return False
    return True


def require(mnemo: Mnemo) -> ModelFiles:
    """Find its files, or raise the reason why lint must do without it."""
    model_files.check_libraries()
    try:
        return model_files.locate(NAME, mnemo.paths.model_cache)
    except (ModelError, OSError):
        raise ModelError(f"`{COMMAND}` fetches it ({SIZE})") from None


def can_read(text: str) -> bool:
    """Whether the text is in Latin script, and so short that the model sees most of it."""
    return len(text) <= _MAX_CHARACTERS and not glossary.has_foreign_script(text)


def load(mnemo: Mnemo) -> "Entailment":
    """Load it anew each time: it takes a second, but a server should not hold 300 MB for good."""
    files = require(mnemo)
    from mnemo_tui.models.entailment import Entailment

    return Entailment(files)


def download(mnemo: Mnemo, progress: Progress = unreported) -> bool:
    """Fetch it unless a sound copy is here, and say whether it was fetched."""
    from mnemo_tui.models.embedder import import_runtime

    import_runtime()
    model_files.check_libraries()  # No download mends a library.
    try:
        load(mnemo)
    except ModelError:
        model_files.fetch(NAME, mnemo.paths.model_cache, progress, afresh=is_present(mnemo))
        load(mnemo)
        return True
    return False
