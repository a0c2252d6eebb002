"""Finding a key by its look: random, and either marked by its vendor or called a credential."""

import re
from collections.abc import Iterator

from mnemo_tui.core.safety import secret_values as values
from mnemo_tui.core.safety.vendor_keys import PREFIXES, VENDORS

_RUN = re.compile(r"[A-Za-z0-9+/_.~-]{16,}")
_REACH = 100

# The last of these words before a random value says what the value is.
_CREDENTIAL = (
    r"(?:api|access|secret|auth|app|account|private)?(?:key|token|secret)s?|pass(?:word|wd|phrase)?"
    r"|pwd?|cred(?:ential)?s?|auth|authorization|bearer|login|pat|sk|cookie|\w*(?:session|sess)id|sid"
    r"|sig|2fa|totp|mfa|\w*pw|hmac|pepper|psk|licen[cs]e|webhook|dsn|密钥|秘钥|私钥|令牌|密码|口令|凭证|凭据|授权码"
)
_HARMLESS = (
    r"(?:cache|csrf|idempotency|primary|foreign|partition|sort|row|object|public|publishable|site"
    r"|host|gpg|pgp|dedup\w*|lookup|storage|page|next|continuation|sync) (?:key|token)"
    r"|(?:app|client|uu|gu|ul|[ucgo])?ids?|commits?|sha\d*|md5|hash\w*|checksums?|digest|\w+print"
    r"|etag|rev|revision|integrity|nonce|trace|version|address|mint|pub(?:lic|key|lishable)?|image"
    r"|name|slug|folder|doc(?:ument)?|\w*sheet|base64|ssh|gpg|pgp|cursor|提交|哈希|指纹|校验|公钥|编号"
)
_LABEL = rf"(?a)(?<!\w)(?:(?P<harmless>{_HARMLESS})|(?P<credential>{_CREDENTIAL}))(?!\w)"
_LABEL_AFTER = (
    r"(?i)[=\"'` ]*(?:(?:is |as |\()(?:\w+ ){0,4}(?:key|token|secret|password)\b(?! id)"
    r"|(?:是|作为)\S{0,10}?(?:密钥|令牌|密码))"
)
_HANDS_OVER = r"(?:[=:：(（>是为用]|\b(?:is|was|now|use))[\s\"'`*“「]*$"


def broken_rules(text: str) -> Iterator[str]:
    for run in _RUN.finditer(text):
        value = run[0][: 2 * _REACH].rstrip(".")
        yield from _vendors(value)
        before = text[max(0, run.start() - _REACH) : run.start()]
        if _is_candidate(value, before) and _is_key(
            value, before, text[run.end() : run.end() + _REACH]
        ):
            yield "key or token"


def _vendors(value: str) -> Iterator[str]:
    for start in (0, *(each.end() for each in re.finditer("[/_.-]", value))):
        if value.startswith(PREFIXES, start):
            prefix = next(each for each in PREFIXES if value.startswith(each, start))
            rest = value[start + len(prefix) :]
            # A short or wordlike prefix turns up by chance, and inside other names.
            is_plain = len(prefix) < 4 or prefix in ("key-", "secret_")
            is_long_enough = (len(rest) >= 20 and not start) if is_plain else len(rest) >= 12
            if is_long_enough and (values.is_random(rest) or _is_one_piece(rest)):
                yield VENDORS[prefix]


def _is_one_piece(rest: str) -> bool:
    """Tell whether what follows a prefix is long and unbroken, and yet no name in camel case."""
    is_name = rest.isalpha() and _has_both_cases(rest)
    return bool(re.search(r"[^\W_]{16}$", rest)) and not is_name and values.is_filled_in(rest)


def _is_candidate(value: str, before: str) -> bool:
    """Tell whether a value is random, and no part of an address, a path or a file's name."""
    return (
        values.is_random(value)
        and values.is_literal(value)
        and not re.search(r"(?:://\S*(?<!=)|\barn:\S*|[@\\])$", before)
        and not re.search(r"^//|\.[a-z]{2,7}\d?$|/[a-z]{3,}/", value)
    )


def _is_key(value: str, before: str, after: str) -> bool:
    clause = re.split(r"[.;!?]\s|[。；]|(?<![:：=\s])[ \t]*\n", before)[-1]
    words = (
        re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", clause).lower().replace("secret id", "secret")
    )
    if not (labels := list(re.finditer(_LABEL, words))):
        is_in_prose = re.search(r"(?:[a-z]{2}:? |[^\0-\x7f] ?)[\"'`]?$", clause)
        return bool(re.match(_LABEL_AFTER, after) or (is_in_prose and _is_opaque(value)))
    # Commits and ids turn up in any sentence about keys, so the sentence must hand them over.
    may_be_id = re.fullmatch(r"[\da-f]{40}|[\da-f]{,24}|.*[\da-f]{4}-[\da-f]{12}", value)
    is_given = not words[labels[-1].end() :].strip() or re.search(_HANDS_OVER, clause)
    is_plain = not may_be_id and (_has_both_cases(value) or value.isalnum())
    return labels[-1].lastgroup == "credential" and bool(is_given or is_plain)


def _has_both_cases(value: str) -> bool:
    return value not in (value.lower(), value.upper())


def _is_opaque(value: str) -> bool:
    """Tell whether a value is too long for an id, and lacks an id's prefix such as `price_`."""
    return (
        32 <= len(value) <= 100 and _has_both_cases(value) and not re.match(r"[a-z]+[_-]|Qm", value)
    )
