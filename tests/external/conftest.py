import pytest

from mnemo_tui.files import error_log
from tests.external.clients import AGENTS, KEPT_FOLDER, Clients, install_clients
from tests.external.mock_model import MockModel


@pytest.fixture(scope="session")
def commands(tmp_path_factory):
    return install_clients(KEPT_FOLDER or tmp_path_factory.mktemp("clients"))


@pytest.fixture
def project(with_model, mnemo, make_repo):
    return mnemo.at(make_repo("larkspur"))


@pytest.fixture
def bare_clients(commands, home, project):
    """The agents, without mnemo."""
    model = MockModel()
    yield Clients(commands, home, project.cwd, model)
    model.shutdown()
    model.server_close()
    assert error_log.read(project.paths.log) == []


@pytest.fixture
def clients(bare_clients, cli):
    cli("install", *AGENTS, "--yes")
    return bare_clients
