import pytest

from mnemo_tui.services.search import explicit


@pytest.fixture
def find(mnemo):
    def texts(query, reader=mnemo, **options):
        return [
            hit.memory.text for hit in explicit.search(reader, query, count_use=False, **options)
        ]

    return texts
