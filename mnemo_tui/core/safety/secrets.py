"""Credentials must never be stored. Naming a variable is fine."""

import re
from collections.abc import Callable
from functools import cache

from mnemo_tui.core.errors import RefusedError

# The group is the part that is random in a real key, and filler in an example.
_KEY_SHAPES = {
    "AWS access key": r"(?:AKIA|ASIA)([0-9A-Z]{16})",
    "GitHub token": r"(?:gh[pousr]_|github_pat_)(\w{30,})",
    "GitLab token": r"gl(?:pat|dt|rt|ptt)-([\w-]{20,})",
    "Anthropic API key": r"sk-ant-([\w-]{20,})",
    "OpenAI API key": r"sk-(?:(?:proj|svcacct|admin|or-v1)-(?=[\w-]{20})|(?=\w{20}))([\w-]+)",
    "Stripe key": r"(?:[sr]k_(?:live|test)|whsec)_([A-Za-z0-9]{16,})",
    "Slack token": r"(?:xox[abeprs]|xapp)-(\d[\w-]{10,})",
    "Slack webhook": r"hooks\.slack\.com/services/T\w{1,20}/B\w{1,20}/(\w{20,})",
    "Discord webhook": r"discord(?:app)?\.com/api/webhooks/\d{1,30}/([\w-]{30,})",
    "Google API key": r"AIza([\w-]{30,})",
    "Google OAuth secret": r"(?:GOCSPX-|ya29\.)([\w-]{24,})",
    "npm token": r"npm_([A-Za-z0-9]{36})",
    "PyPI token": r"pypi-Ag([\w-]{40,})",
    "Hugging Face token": r"hf_([A-Za-z0-9]{30,})",
    "SendGrid key": r"SG\.[\w-]{16,32}\.([\w-]{30,})",
    "Docker token": r"dckr_pat_([\w-]{20,})",
    "DigitalOcean token": r"do[opr]_v1_([0-9a-f]{64})",
    "Shopify token": r"shp(?:at|ss|ca|pa)_([0-9a-fA-F]{32})",
    "Vault token": r"hv[sb]\.([\w-]{24,})",
    "Groq or xAI key": r"(?:gsk_|xai-)([A-Za-z0-9]{40,})",
    "Alibaba Cloud access key": r"LTAI([A-Za-z0-9]{12,})",
    "Tencent Cloud secret id": r"AKID([A-Za-z0-9]{32})",
    "Telegram bot token": r"\d{8,10}:AA([\w-]{33})",
    "JSON web token": r"eyJ[\w-]{8,2000}\.eyJ[\w-]{8,4000}\.([\w-]{10,})",
}
_PRIVATE_KEY = r"(-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY)"
_URL_PASSWORD = r"://[^\s/:@]{0,100}:([^\s/@]{3,200})@[\w\[]"
_AUTHORIZATION = r"(?i:\bbearer|authorization\W{1,4}(?:basic|token)) ([\w.~+/=-]{16,})"

_VALUE = r"[\"'`“「]?([!#-&(-+\--:<-_a-~]{6,200})"
_ASSIGNED = r"[\"'`]?\s{0,3}(?:=>|:=|[=:：]|\sis:?\s|是|为)\s{0,3}"
_OWNER = r"(?: (?:for|of|to|on)(?: [\w.-]{1,30}){1,3}?)?"
_PASSWORD = rf"(?i:pass(?:word|wd|phrase)|[_-]pass|[_-]pwd|密码|口令){_OWNER}{_ASSIGNED}{_VALUE}"
_SET_PASSWORD = r"(?i:pass(?:word|wd|phrase))\s?=\s?[\"']?([a-z-]{8,200})(?![\w.(\[])"
_PASSWORD_OPTION = (
    r"(?:--password |\bsshpass -p ?|\bmysql\w{0,5} [^\n]{0,100}?(?<= )-p"
    rf"|\bcurl [^\n]{{0,200}}?(?<= )(?:-u|--user) ?[\"']?[\w.@-]{{1,60}}:){_VALUE}"
)
_QUOTED_PASSWORD = (
    rf"(?i:pass(?:word|wd|phrase)|密码|口令){_OWNER}{_ASSIGNED}[\"'“「]([\w-]{{8,200}})[\"'”」]"
)
_BARE_KEY = r"(?i:secret|token|api[ _-]?key|密钥|令牌) ?([A-Za-z0-9]{32,200})\b"
_KEY = (
    r"(?i:secret|token|credentials?|(?:api|access|secret|private|auth|account|signing|encryption"
    rf"|master|license)[ _-]?key(?:_base)?|密钥|秘钥|令牌){_OWNER}{_ASSIGNED}{_VALUE}"
)

_FILLER = re.compile(r"x{8}|\*{3}|\.{3}|your[_-]|[_-]here$|placeholder|redacted", re.IGNORECASE)
_STAND_IN = re.compile(
    r"^(?:[$%<{\[(~/]|\./|[a-z]{2,12}://)|[(\[]|(?-i:example)|change-?me|dummy|required"
    r"|^(?:my|the|db)?[_-]?(?:pass(?:word|wd)?|pwd|secret|token|postgres|root|guest|test|user)$",
    re.IGNORECASE,
)
# Names joined as in DB_PASSWORD_V2, settings.api_key, argon2-hashed or vault/prod/db.
_NAME = re.compile(
    r"(?:[A-Za-z]{1,20}\d{0,3}|\d{1,3})(?:[_./:-]{1,2}(?:[A-Za-z]{1,20}\d?|\d{1,3}))+"
)
_TECHNICAL_TERM = re.compile(
    r"(?:argon2|pbkdf2|sha\d|base\d\d|aes\d|oauth2|1password|ed25519)[a-z0-9]{0,3}", re.IGNORECASE
)
_CASE_CHANGE = re.compile(r"[a-z][A-Z]")


class SecretError(RefusedError):
    """Names the rule, never the value."""


def find_secret(text: str) -> str | None:
    """The name of the first rule that the text breaks."""
    if not _hint().search(text):
        return None
    for name, pattern, is_real in _rules():
        if any(is_real(found[1].rstrip(".:!?)>")) for found in pattern.finditer(text)):
            return name
    return None


def refuse_secrets(*texts: str) -> None:
    for text in texts:
        if rule := find_secret(text):
            raise SecretError(
                f"not stored: the text holds a secret ({rule}); say where it is kept instead"
            )


@cache
def _hint() -> re.Pattern[str]:
    """What every rule needs one of. Most texts have none, and are passed at little cost."""
    words = "pass|pwd|secret|token|key|credential|bearer|authorization|mysql|curl|密|钥|令"
    return re.compile(rf"(?ai)[\w-]{{16}}|://|{words}")


@cache
def _rules() -> list[tuple[str, re.Pattern[str], Callable[[str], bool]]]:
    shapes = [(name, rf"(?<![A-Za-z0-9]){shape}", _is_key) for name, shape in _KEY_SHAPES.items()]
    rules: list[tuple[str, str, Callable[[str], bool]]] = [
        *shapes,
        ("private key", _PRIVATE_KEY, bool),
        ("password in a URL", _URL_PASSWORD, _is_literal),
        ("authorization header", _AUTHORIZATION, _is_random),
        ("password", _PASSWORD, _is_password),
        ("password", _SET_PASSWORD, _is_literal),
        ("password", _QUOTED_PASSWORD, _is_passphrase),
        ("password in a command", _PASSWORD_OPTION, _is_password),
        ("assigned key or token", _KEY, _is_random),
        ("assigned key or token", _BARE_KEY, _is_random),
    ]
    return [(name, re.compile(pattern, re.ASCII), is_real) for name, pattern, is_real in rules]


def _is_key(value: str) -> bool:
    return not _FILLER.search(value)


def _is_literal(value: str) -> bool:
    is_variable = value.isupper() and not any(map(str.isdigit, value))
    return _is_key(value) and not _STAND_IN.search(value) and not is_variable


def _is_password(value: str) -> bool:
    """Unlike the words that follow "the password is" in prose."""
    is_word = value.isalpha() or _NAME.fullmatch(value) or _TECHNICAL_TERM.fullmatch(value)
    return _is_literal(value) and (not is_word or _is_scrambled(value))


def _is_passphrase(value: str) -> bool:
    """In quotes, words joined by hyphens are a value, and not a variable's name."""
    return _is_literal(value) and value.count("-") >= 2


def _is_random(value: str) -> bool:
    return len(value) >= 12 and not value.isdigit() and _is_password(value)


def _is_scrambled(value: str) -> bool:
    return len(value) >= 12 and len(_CASE_CHANGE.findall(value)) * 5 >= len(value)
