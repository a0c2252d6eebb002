import pytest

from tests.remote.machines import Hub


@pytest.fixture
def hub(tmp_path):
    made = Hub(tmp_path)
    yield made
    made.close()


@pytest.fixture
def laptop(hub):
    return hub.machine("laptop")


@pytest.fixture
def desktop(hub):
    return hub.machine("desktop")
