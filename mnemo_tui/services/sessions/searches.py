"""A search as part of a session: it also finds earlier work, and the log shows it."""

from typing import Any

from mnemo_tui.core.serialize import compact_json
from mnemo_tui.core.sessions import handover_text
from mnemo_tui.core.sessions.delivery import Occasion
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sessions import deliveries, handover

_EARLIER_WORK_CHARS = 1500


def completed(mnemo: Mnemo, query: str, reply: dict[str, Any]) -> dict[str, Any]:
    """A search's reply with the note or checkpoint that it is about, as `earlier_work`."""
    extras = []
    if found := handover.about(mnemo, query):
        lines = handover_text.lines(found, mnemo.now(), _EARLIER_WORK_CHARS)
        reply = reply | {"earlier_work": "\n".join(lines)}
        extras.append(handover_text.name_of(found))
    if not deliveries.is_logged(mnemo):
        return reply
    offers = deliveries.welcome(
        mnemo,
        (
            deliveries.offer_of(each["id"], each["text"], each["score"], query, Occasion.SEARCH)
            for each in reply["results"]
        ),
    )
    welcome = {offer.memory_id for offer in offers}
    reply = reply | {"results": [each for each in reply["results"] if each["id"] in welcome]}
    text = compact_json(reply)
    deliveries.record(mnemo, Occasion.SEARCH, text, offers, trigger=query, extras=extras)
    return reply
