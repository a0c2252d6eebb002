"""Agents' files as a user has them, and installing beside them."""

import json

from mnemo_tui.agents import jsonc
from mnemo_tui.services import install

OTHER_HOOK = {"hooks": [{"type": "command", "command": "notify-send hi"}]}
USERS_FILES = {
    ".claude.json": '{"numStartups": 3, "mcpServers": {}}',
    ".claude/settings.json": json.dumps({"hooks": {"SessionStart": [OTHER_HOOK]}}, indent=4),
    ".claude/CLAUDE.md": "# Mine\r\n\r\nBe brief.",
    ".codex/config.toml": '# mine\nmodel = "o"  # why\n\n[mcp_servers.db]\ncommand = "db"\n',
    ".gemini/settings.json": '\ufeff{\r\n\t// mine\r\n\t"theme": "dark", // why\r\n}\r\n',
    ".cursor/mcp.json": "",
    ".config/opencode/opencode.jsonc": '{ /* mine */ "mcp": { "servers": {} } }\n',
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def snapshot(folder):
    paths = (each.relative_to(folder) for each in folder.rglob("*"))
    return {
        each.as_posix(): (folder / each).is_file() and (folder / each).read_bytes()
        for each in paths
        if each.parts[0] not in ("mnemo", ".git", "no-models")
    }


def set_up(mnemo, *names, **options):
    return install.apply_plan(mnemo, install.plan_install(mnemo, names, **options))


def take_down(mnemo, *names, **options):
    return install.apply_plan(mnemo, install.plan_removal(mnemo, names, **options))


def read(path):
    return jsonc.parse(path.read_text(encoding="utf-8-sig"))
