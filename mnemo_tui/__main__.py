"""Where the `mnemo` command starts."""

import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Arguments and file names could hold no Chinese, which only a new interpreter can mend.
        os.execv(sys.executable, [sys.executable, "-P", "-Xutf8", "-m", "mnemo_tui", *sys.argv[1:]])

    # Our matrices are small, so NumPy's threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from mnemo_tui.hooks.command import run_if_called

    # A hook runs on every prompt, so it does not wait for the command line's parser to load.
    if not run_if_called(sys.argv[1:]):
        from mnemo_tui.cli import main as command_line

        command_line.main()


if __name__ == "__main__":
    main()
