"""Finding a credential by its place: in an assignment, a URL, a command or a sentence.

The plainer it is that a credential belongs at a place, the less its value has to look like one.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mnemo_tui.core.safety import secret_values as values


def broken_rules(text: str) -> Iterator[str]:
    lowered = text.lower()
    cues = {cue for cue in _CUES if cue in lowered}
    for slot in _SLOTS if cues else ():
        if not cues.isdisjoint(slot.cues.split("|")):
            found = re.finditer(slot.pattern, text, re.ASCII | re.IGNORECASE)
            if any(slot.is_secret(_value_in(each)) for each in found):
                yield slot.name


class _Slot(NamedTuple):
    name: str
    cues: str
    """The text has one of these, which bars divide, or the pattern cannot match."""
    pattern: str
    """Its last group that matches is the value."""
    is_secret: Callable[[str], bool]


def _value_in(found: re.Match[str]) -> str:
    value = re.sub(r"&\w+=.*|(?<![.])[.,:;?]$|\*\*$", "", found[found.lastindex or 0])
    for opening, closing in ("()", "[]", "{}"):
        if value.endswith(closing) and opening not in value:
            value = value.rstrip(".,:;)]}")
    return value


def _is_set(value: str) -> bool:
    """Tell whether a value that is plainly given as a password is one, be it a simple word."""
    return len(value) >= 5 and values.is_literal(value) and not values.is_label(value)


def _is_set_unquoted(value: str) -> bool:
    """Tell whether a value without quotes is a password.

    Without quotes, `user_input` and `plainText` are variables.
    """
    is_variable = re.fullmatch(r"[a-z]+(?:_[a-z]+|[A-Z][a-z]*)+", value)
    return values.is_chosen(value) or (len(value) >= 8 and not is_variable and _is_set(value))


def _is_key(value: str) -> bool:
    return (len(value) >= 12 and _is_drawn(value)) or values.is_strong(value)


def _is_drawn(value: str) -> bool:
    """Tell whether a machine drew the value at random."""
    return values.is_literal(value) and values.is_random(value)


def _is_chosen_key(value: str) -> bool:
    """Tell whether a person chose the value as a key, and not just for a test."""
    is_made_up = re.search(r"(?i)test|fake|mock|abc|123|token|key", value)
    has_number = re.search(r"\d", value)
    return len(value) >= 10 and not is_made_up and bool(has_number) and values.is_chosen(value)


_PASSWORD_CUES = "passw|passp|passc|_pass|.pass|-pass|bpass|epass|ypass|pw|psk|密码|口令"
_KEY_CUES = "secret|token|key|credential|密钥|秘钥|令牌"
_LOGIN_CUES = (
    f"{_PASSWORD_CUES}|pass:|pass=|login|logon|log in|log on|sign in|sign-in|signin|cred|account"
    "|basic auth|admin|securestring|账号|帐号|登录"
)
_VARIANT = r"(?:[_-]?(?:prod\w{0,6}|stag\w{1,4}|dev|test|live|base|v?\d))?"
_PASSWORD = (
    r"(?:(?:(?<!1)pass(?:word|wd|phrase|code)|(?:(?<=[_.-])|require|\bdb|store|key)pass|(?:bind|root)pw|(?<![a-z\d$-])(?:pwd?|psk)"
    rf"){_VARIANT}(?!_?[a-z])|密码|口令)"
)
_KEY = (
    r"(?:secret|token|credentials?|(?:api|access|secret|auth|app)[ _-]?key|密钥|秘钥|令牌)"
    + _VARIANT
)
_MARKS = r"[\"'`*_\]]{0,3}"
_ASSIGNED = rf"{_MARKS}(?:: ?(?:str|string))?[ \t]{{0,40}}(?:=>|:=|[=:：]){_MARKS}?\s{{0,40}}"
_OWNER = r"(?: (?:for|of|to|on|in|at)(?: [\w.@'`-]{1,30}){1,6}?)?(?: \([^)\n]{1,30}\))?"
_STATED = (
    rf"{_MARKS}{_OWNER}(?:(?: (?:is|was|now|still|just|has been|set|reset|changed|to)){{1,4}}[: ]"
    r"| ?(?:[=:：|→]|->)| -+ | ?[^\0-\x7f的]{0,6}?[是为成][:：]?)[*\s]{0,40}"
)
_WORD = r"[\"'`“「*]{0,2}([!#-&(-+\--:<-_a-~][!#-&(-:<-_a-~]{3,200})"
_QUOTED = r"[\"'“「]([!#-&(-_a-~]{4,200})[\"'”」]"
_USER = r"[\"'`]?[\w.@-]{2,60}[\"'`]?"
_LATER = r" [^\n&|;]{0,100}?(?<= )"
_IN_COMMAND = (
    rf"(?:\bsshpass -p ?|-(?:store|key)pass |\b(?:mysql|mariadb)\w{{0,5}}{_LATER}(?-i:-p)"
    rf"|\bredis-cli{_LATER}-a |\b(?:login|mongo\w{{0,7}}|sqlcmd|mosquitto_\w{{3}}){_LATER}-p "
    rf"|\bldap\w{{3,6}}{_LATER}-w |\b(?:curl|https?){_LATER}(?:-u|--user|-a|--auth) ?{_USER}:"
    r"|-pass\w{0,4} pass:|\bhtpasswd -\w{0,3}b\w{0,3} \S{1,100} \w{1,40} )"
)
_SLOTS = (
    _Slot(
        "private key",
        "private",
        r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:\s|\\[rn]){0,40}"
        r"([\w+/]{16}|Proc-Type|Version:|$)",
        values.is_filled_in,
    ),
    _Slot("JSON web token", "eyj", r"\beyJ[\w-]{8,500}\.[\w-]{8,4000}\.([\w-]{10,99})", _is_key),
    _Slot("Telegram bot token", ":aa", r"\d{8}:AA([\w-]{30})", values.is_random),
    _Slot(
        "webhook",
        "hooks.|webhook|/hook/",
        r"(?:://hooks\.|[/.]webhook\w{0,2}[/.]|/hook/)[\w./@-]{0,150}?\b([\w-]{20,99})",
        _is_key,
    ),
    _Slot(
        "password in a URL",
        "@",
        r"://([^\s/:@\"']{0,100}):(?!\1@|\d{1,5}(?:[/?\"')\],]|$))([^\s\"']{3,200})@[\w\[]",
        lambda value: values.is_literal(value) and not values.is_label(value),
    ),
    _Slot(
        "token in a URL",
        "infura|alchemy",
        r"\.(?:infura\.io|alchemy\.com)/v\d/([\w-]{20,99})",
        _is_key,
    ),
    _Slot("Mailchimp key", "-us", r"\b([\da-f]{32})-us\d", _is_key),
    _Slot(
        "password after a user name",
        "/|%",
        r"(?<![!-~])(?-i:[a-z])(?:[\w@.]{1,40} / |(?-i:[a-z]){1,20}[/%])"
        r"([\w!#$%^&*-]{8,30}|\w{3,20}@\d{2,8})(?![\w/+=]|\.\w)",
        values.is_strong,
    ),
    _Slot(
        "password",
        "password",
        rf"(?<![!-~]){_WORD}[\"'`]? (?:as|is|for) (?:[\w']{{1,20}} ){{0,3}}"
        r"password\b(?! [a-z]{5})",
        lambda value: values.is_strong(value) or (len(value) >= 10 and _is_drawn(value)),
    ),
    _Slot("password", "sudo -s", rf"\becho {_WORD}[\"']? ?\| ?sudo -S", _is_set),
    _Slot(
        "password", _PASSWORD_CUES, rf"{_PASSWORD}{_STATED}[\"“]([ !#-~]{{12,99}})[\"”]", _is_drawn
    ),
    _Slot(
        "PIN",
        "pin |pin:|pin=|pin码",
        rf"(?-i:\bPIN)(?: code|码)?{_STATED}(\d{{4,12}})\b",
        values.is_filled_in,
    ),
    _Slot("token in a URL", "@", r"://([\w-]{20,200})(?::[\w-]{0,20})?@", _is_key),
    _Slot("password in a URL", "@tcp(", r"\w:([^\s:]{3,100})@tcp\(", _is_set),
    _Slot(
        "authorization header",
        "bearer|basic",
        r"(?:\bbearer|authorization\W{1,4}basic) ([\w.~+/=-]{12,200})",
        _is_key,
    ),
    _Slot(
        "password in a command",
        "sshpass|-pass|storepass|keypass|htpasswd|mysql|mariadb|redis-cli|ldap|curl"
        "| -p | -a |--auth",
        _IN_COMMAND + _WORD,
        _is_set_unquoted,
    ),
    _Slot(
        "password in a command",
        "-pass",
        rf"--(?:\w{{1,12}}-)?pass\w{{0,6}} {_WORD}",
        values.is_chosen,
    ),
    _Slot(
        "password",
        f"{_PASSWORD_CUES}|identified",
        rf"(?:{_PASSWORD}(?:{_ASSIGNED}|[\"'], ?|\" value=)"
        r"|(?-i:PASSWORD) |(?<=-password) |identified (?:with \w+ )?by )" + _QUOTED,
        _is_set,
    ),
    _Slot(
        "password",
        _PASSWORD_CUES,
        rf"{_PASSWORD}(?:={_WORD}|>([^\s<]{{4,99}})</)",
        _is_set_unquoted,
    ),
    _Slot(
        "password",
        _PASSWORD_CUES,
        rf"{_PASSWORD}(?:{_ASSIGNED}|{_STATED}){_WORD}",
        values.is_chosen,
    ),
    _Slot(
        "password",
        _PASSWORD_CUES,
        rf"{_PASSWORD}{_MARKS}(?: |(?<=[^\0-\x7f]))(?=[!-~]{{0,30}}\d){_WORD}",
        lambda value: value[0].isalnum() and values.is_chosen(value),
    ),
    _Slot(
        "password",
        "app pass|application pass|specific pass",
        rf"app(?:lication|-specific)? {_PASSWORD}{_STATED}"
        r"[\"'`]?((?:[a-z]{4}[ -]){3}[a-z]{4})\b",
        lambda value: values.is_random(value.replace(" ", "")),
    ),
    _Slot(
        "password",
        _LOGIN_CUES,
        rf"(?:{_PASSWORD}|\b(?:pass(?=[:=])|log ?[io]n|sign.?in|\w*cred(?:ential|s)s?|account"
        r"|basic auth|admin|\w*securestring)\b|[账帐]号|登录)[^\n]{0,60}?"
        rf"(?<![!#-&(-.;-_a-~0-9])(?=[!-~]{{1,30}}(?-i:[A-Z!#]|@\d))(?![\w.@-]{{1,60}}[:/]){_WORD}",
        values.is_strong,
    ),
    _Slot("key or token", _KEY_CUES, rf"{_KEY}(?:{_ASSIGNED}|{_STATED}){_WORD}", _is_key),
    _Slot(
        "key or token",
        _KEY_CUES,
        rf"(?:{_KEY}{_ASSIGNED}{_QUOTED}|(?:{_KEY}=|--(?:\w{{1,12}}-)?{_KEY} ){_WORD})",
        _is_chosen_key,
    ),
)
_CUES = {cue for slot in _SLOTS for cue in slot.cues.split("|")}
