"""The names of things that a text speaks of."""

import re

_NAME = re.compile(
    r"[「《\"“]([^」》\"”]{2,30})[」》\"”]|\b([A-Z][a-z]{1,20}(?: [A-Z][a-z]{1,20}){1,3})\b"
)


def extract(text: str) -> list[str]:
    return list(dict.fromkeys(quoted or capitalised for quoted, capitalised in _NAME.findall(text)))
