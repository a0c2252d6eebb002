"""Handing the memory that this process has freed back to the system."""

import ctypes
import gc
import sys


def return_to_system() -> None:
    """Hand freed memory back to the system.

    glibc keeps freed memory for later unless it is told otherwise. Other allocators do not.
    """
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
