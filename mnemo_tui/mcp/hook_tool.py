"""The tool by which an agent sends a hook to the running server, which has the model loaded.

It is in no listing, so no model is offered it. Its arguments are the fields of the event.
"""

from mnemo_tui.hooks import answer
from mnemo_tui.hooks.event import Event
from mnemo_tui.mcp.client import Client
from mnemo_tui.mcp.jsonrpc import Json
from mnemo_tui.services.context import Mnemo


def call(mnemo: Mnemo, client: Client, fields: Json, meta: Json) -> Json:
    """Answer a hook event that came as a tool call.

    As for the command, a failure goes to the log and the agent hears nothing.
    """
    text = ""
    try:
        event = None if answer.are_off() else Event.parse(fields, client.agent(meta), meta)
        if answer.is_ping(fields):
            text = answer.pong(mnemo)
        elif event:
            store = client.store_for_hook(meta, event.cwd, event.session)
            text = answer.reply(store, event, by_plugin="plugin" in fields)
    except Exception as error:
        mnemo.log_failure("hook", error)
    return {"content": [{"type": "text", "text": text}]}
