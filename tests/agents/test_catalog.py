import ast
from pathlib import Path

import mnemo_tui
from mnemo_tui.agents import catalog

PACKAGE = Path(mnemo_tui.__file__).parent


def test_no_module_outside_agents_spells_an_agents_name():
    # RecallNest's own format has a prefix for each client.
    others = set(PACKAGE.rglob("*.py")) - {
        *PACKAGE.glob("agents/*"),
        PACKAGE / "formats/recallnest.py",
    }
    spelled = [
        f"{path.name}:{node.lineno}"
        for path in others
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and node.value in catalog.NAMES
    ]
    assert spelled == []
