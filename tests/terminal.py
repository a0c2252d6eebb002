"""A program on a real pseudo-terminal."""

import os
import re
import subprocess
import threading
from contextlib import suppress

from tests.support import eventually

_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


class Terminal:
    def __init__(self, command):
        import pty

        self._screen, terminal = pty.openpty()
        self._output = bytearray()
        size = {"COLUMNS": "160", "LINES": "40", "TERM": "xterm-256color"}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
        self.process = subprocess.Popen(command, env=os.environ | size, **streams)
        os.close(terminal)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._reader.join(5)
        os.close(self._screen)

    def type(self, keys):
        self._output.clear()
        os.write(self._screen, keys.encode())

    def wait_for(self, text):
        """Until the text has been drawn since the last keys were typed."""
        eventually(lambda: text in _ESCAPES.sub("", self._output.decode(errors="replace")), 60)

    def _read(self):
        with suppress(OSError):
            while chunk := os.read(self._screen, 65536):
                self._output += chunk
