"""Real agents, installed from npm and run headless in the test's scratch HOME."""

import json
import os
import subprocess
from pathlib import Path

AGENTS = ["claude", "codex", "gemini"]

_PACKAGES = {
    "claude": "@anthropic-ai/claude-code",
    "codex": "@openai/codex",
    "gemini": "@google/gemini-cli",
    "opencode": "opencode-ai",
    "mcp-inspector": "@modelcontextprotocol/inspector",
}
_OLDEST_NODE = 22
# Read before any test swaps the environment: npm needs the user's own registry settings.
_USERS_ENVIRONMENT = dict(os.environ)
KEPT_FOLDER = os.environ.get("MNEMO_TEST_CLIENTS")

_CODEX_CONFIG = """\
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false
otel.exporter = "none"
otel.metrics_exporter = "none"

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
wire_api = "responses"
"""
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
}
_QUIET = (
    "OPENCODE_DISABLE_AUTOUPDATE",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS",
    "OPENCODE_DISABLE_LSP_DOWNLOAD",
    "OPENCODE_DISABLE_MODELS_FETCH",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "DISABLE_AUTOUPDATER",
    "DISABLE_TELEMETRY",
    "DISABLE_ERROR_REPORTING",
)
# Each has the flag that stands for the approval a user gives on screen.
_HEADLESS = {
    "opencode": ["run", "--model", "anthropic/claude-sonnet-4-5"],
    "claude": ["--allowedTools", "mcp__mnemo,mcp__plugin_mnemo_mnemo,Write,Bash", "-p"],
    "codex": ["exec", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"],
    "gemini": [
        "-m",
        "gemini-2.5-pro",
        "--allowed-tools",
        "mcp_mnemo_store_memory,mcp_mnemo_search_memory,write_file,run_shell_command",
        "-p",
    ],
}


def install_clients(folder):
    """Return the folder of their commands."""
    version = subprocess.check_output(["node", "--version"], encoding="utf-8")
    assert int(version[1:].split(".")[0]) >= _OLDEST_NODE, f"put Node {_OLDEST_NODE}+ on PATH"
    commands = Path(folder, "node_modules", ".bin")
    if missing := [
        package for name, package in _PACKAGES.items() if not (commands / name).exists()
    ]:
        command = ["npm", "install", "--silent", "--prefix", str(folder), *missing]
        subprocess.run(command, env=_USERS_ENVIRONMENT, check=True)
    return commands


def writing(agent, path):
    """The call by which the agent's model creates a file."""
    if agent == "codex":
        return "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+new\n*** End Patch"
    return "Write" if agent == "claude" else "write_file", {
        "file_path": str(path),
        "content": "new",
    }


def running(agent, command):
    if agent == "codex":
        return "exec_command", {"cmd": command}
    return "Bash" if agent == "claude" else "run_shell_command", {"command": command}


class Clients:
    def __init__(self, commands, home, project, model):
        self.commands, self.project, self.model = commands, project, model
        self.output = ""
        self.variables = dict.fromkeys(_QUIET, "1") | {
            "ANTHROPIC_BASE_URL": model.url,
            "ANTHROPIC_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": model.url,
            "GEMINI_API_KEY": "dummy",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "OPENCODE_CONFIG_CONTENT": json.dumps(
                {"provider": {"anthropic": {"options": {"baseURL": f"{model.url}/v1"}}}}
            ),
            "npm_config_offline": "true",  # opencode would fetch its types for plugins
        }
        (home / ".codex").mkdir()
        (home / ".codex/config.toml").write_text(
            _CODEX_CONFIG.format(url=model.url), encoding="utf-8"
        )
        (home / ".gemini").mkdir()
        (home / ".gemini/settings.json").write_text(
            json.dumps(_GEMINI_SETTINGS, indent=2), encoding="utf-8"
        )

    def run(self, name, *arguments):
        """Without mnemo's variables, so that only what the install recorded finds the store."""
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("MNEMO_", "HF_"))}
        environment = inherited | self.variables
        result = subprocess.run(
            [self.commands / name, *map(str, arguments)],
            cwd=self.project,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=240,
        )
        self.output = result.stdout + result.stderr
        assert result.returncode == 0, self.output
        return result

    def ask(self, agent, prompt, *options, tool=None, arguments=None, calls=(), answer="Done."):
        """Run one prompt, and return the requests that reached the model."""
        self.model.expect(*([(tool, arguments or {})] if tool else calls), answer=answer)
        # opencode puts quotes round an argument that has spaces.
        words = prompt.split() if agent == "opencode" else [prompt]
        self.run(agent, *options, *_HEADLESS[agent], *words)
        return self.model.requests
