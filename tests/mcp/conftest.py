import pytest

from mnemo_tui.mcp import toolsets
from tests.mcp.support import Connection, Tools


@pytest.fixture
def tools(agent):
    return Tools(agent)


@pytest.fixture
def connect(mnemo):
    """Open a connection in this process, to the core tools and any extra toolsets."""
    opened = []

    def open_connection(*extra, store=mnemo):
        opened.append(Connection(store, [*toolsets.load(["core"]), *extra]))
        return opened[-1]

    yield open_connection
    for connection in opened:
        connection.server.finish()
