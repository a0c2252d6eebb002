"""A preference that a report mentions in passing."""

import re

_CLAUSE = r"(?:[^,;.!?()\n，。；！？（）]|\.(?=\w)){3,160}"
_IN_PASSING = re.compile(
    r"(?:[,;(—]|\.(?= )|\b(?:as|because|since))\s{0,3}(?:(?:as|because|since|and) )?"
    r"(?P<english>(?:I|we|the user|she|he|they) "
    r"(?:(?:always|usually|normally|generally|only|never) (?:use|prefer|pick|choose|go with"
    rf"|reach for|run|write)|prefer|tend to use|likes? to use)s? {_CLAUSE})"
    r"|(?:[，,；;。（]|因为|毕竟)\s{0,3}(?:因为|毕竟|反正)?"
    r"(?P<chinese>(?:我们?|用户)(?:平时)?(?:一直|总是|一向|向来|通常|一般|从来|习惯|更?喜欢|偏好)"
    rf"[都是只不]{{0,2}}(?:使用|用|选){_CLAUSE})",
    re.IGNORECASE,
)


def implied_preference(text: str) -> str | None:
    """Find a preference that the text states in passing.

    `Fixed it with uv, as I always use uv for Python` gives `I always use uv for Python`.
    """
    found = _IN_PASSING.search(text)
    if found is None:
        return None
    clause = (found["english"] or found["chinese"]).strip()
    return clause[0].upper() + clause[1:]
