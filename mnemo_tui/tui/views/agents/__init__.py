"""Agents: connecting them, what they are told, and exactly what they get."""

from mnemo_tui.tui.views.agents.view import Agents

__all__ = ["Agents"]
