import sys

import pytest

from tests.main_job import do_the_main_job
from tests.support import MNEMO


@pytest.mark.skipif(sys.platform == "win32", reason="the app needs a pseudo-terminal")
def test_the_main_job(home):
    do_the_main_job(MNEMO, home)
