import pytest

from mnemo_tui.services import search


@pytest.fixture
def find(mnemo):
    def texts(query, reader=mnemo, **options):
        return [hit.memory.text for hit in search.search(reader, query, count_use=False, **options)]

    return texts
