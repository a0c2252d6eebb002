"""What a value looks like: random, a password that someone chose, or a stand-in for either."""

import re
from itertools import pairwise

from mnemo_tui.core.text import stop_words

# Each letter with those that commonly follow it. These make over 90% of the pairs in English words
# and identifiers, and 38% of random ones. A few are for pinyin.
_FOLLOWERS = """
    a:bcdgiklmnoprstuvwy b:aeilorsuy c:acehiklmorstu d:adeilorsu e:acdefglmnopqrstvwxy f:aefilorsu
    g:ehilnrsu h:aeiou i:abcdefglmnoprstvxz k:eis l:adeilostuy m:abdeimopsu n:acdefgiklnopstuv
    o:bcdfgiklmnoprstuvw p:aeiloprstuy q:u r:acdefgiklmnoprstuy s:acehilopstuy t:acdefhilmoprstuy
    u:abcefilmnoprst v:aei w:aeinor x:eipt y:pstu z:eh
"""
_COMMON_PAIRS = frozenset(row[0] + letter for row in _FOLLOWERS.split() for letter in row[2:])
_MOST_COMMON_IN_RANDOM = 0.55
_FEWEST_PAIRS = 9

_FILLER = (
    r"(?i)x{6}|\*{3}|\.{3}|0{12}|your[_-]?[a-z]|[_-]here$|placeholder|redacted|(?-i:example)|dummy"
    r"|change.?(me|it|th)|replace.?(me|with)"
)
_VARIABLE = (
    r".*\$\{\w|\$[{(]|\$[A-Za-z][a-z_]*(?:[A-Z][a-z]+)*(?![\w!@#$%^&*])"
    r"|\$[A-Z_][A-Z\d_]*(?![\w!@#])"
)
_TEMPLATE = (
    r"%[\w(]+[%)]|%s|<[\w%=.-]+(?:>|$)|#?\{[\w{.]*(?:[}:(\[]|$)"
    r"|\[\w+(?:\]|$)|[@!][A-Za-z_.]+$"
)
_POINTER = (
    r"\^[(\[]|[a-z][a-z\d+]{1,15}://|arn:|--?[a-z]|[~.]{1,2}/|[A-Z]:\\|[\w.+-]+@[\w-]+\.[a-z.]{2,}$"
)
_CODE = (
    r"[(!&*]*(?:[A-Za-z_]{2,}\d{0,3}|[a-z](?=\.))(?:(?:[?!]?\.|->|::)[A-Za-z_][A-Za-z_\d]*)*"
    r"(?:!?[(\[<](?:$|[()\]\"'`{]|[A-Za-z]=|[$&*]?[A-Za-z_.]{3,}(?:[,=()\[\]>|]|$)|\d{1,3}[)\]]$))"
    r"|[(!&*]*[A-Za-z_]+(?:(?:[?!]?\.|->|::)[A-Za-z_]+\d?)+[!?]*$|[(!&*]+[a-z_]+$"
)
_PUBLIC = r"pk[_.]|phc_|sha\d+-|AAAA[BCE]|0x[\da-fA-F]{40}$|.*(?:cache|publishable)"
_STAND_IN = f"{_PUBLIC}|{_VARIABLE}|{_TEMPLATE}|{_POINTER}|{_CODE}"
_DEFAULT = (
    r"(?i)(?:my|the|db|new|old|user|some|test|fake)?[_-]?"
    r"(?:pass(?:word|wd)?|pwd?|secret|token|user(?:name)?|postgres|root|admin|guest|test|foo|bar"
    r"|string|none|null|nil|true|false|undefined|required|optional|value|empty|hidden)"
)
_TERM = (
    r"(?i)(?:argon2(?:i?d|i)?|pbkdf2|blake[23][bs]?|(?:sha|aes|rsa|[hre]s|md|utf|base|rfc|iso|fips"
    r"|nist|cve|int|varchar|u)[-_(]?\d{1,5}|oauth2?|1password|[a-z]{0,5}25519|chacha20|poly1305"
    r"|x\.?509|pkcs#?\d+|2fa|k8s|e2e|auth0|i18n|(?<![a-z])(?:v|s|ec)\d(?:\.\d+)*)(?!\d)"
)
# Words and small numbers, joined as in DB_PASSWORD_2, 12-character or vault/prod/db.
_NAME = r"[_./:+-]*(?:(?:[A-Za-z]+|\d{1,3}[a-z]{0,5})(?:[_./:+=|-]+|$)|[A-Za-z]+\d{1,3}[_./-])*"
_SAYS_WHAT_IT_IS = r"(?i)passw|secret|token|key|cred"


def is_filled_in(value: str) -> bool:
    """Tell a value from the filler that an example has in its place."""
    return not re.search(_FILLER, value)


def is_literal(value: str) -> bool:
    """Tell a value from a variable, a piece of code, a pointer or a well-known default."""
    if not is_filled_in(value) or not any(map(str.isalnum, value)) or re.fullmatch(_DEFAULT, value):
        return False
    is_variable = re.fullmatch(
        r"[\W_]*(?:[A-Z]+|[A-Z][A-Z\d]*(?:_[A-Z\d]+)+)[\W_]*|[a-z]+(?:[A-Z][a-z]{2,})+\d", value
    )
    is_path = re.match(r"/[a-z]{3,}(?:/|$)", value)
    return not (is_variable or is_path or re.match(_STAND_IN, value))


def is_random(value: str) -> bool:
    """Tell whether a machine drew the value, by how few of its letters pair up as in words."""
    if re.search(r"(?i)(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{16}|[\da-f]{8}-(?:[\da-f]{4}-){3}", value):
        return is_filled_in(value)
    pieces = re.findall(r"[A-Za-z\d]+", value)
    # A long random piece counts by itself, whatever words are joined to it.
    return (
        any(map(_is_scrambled, [pieces, *([each] for each in pieces if len(each) >= 20)]))
        and not any(len(each) > 2 and re.fullmatch(_TERM, each) for each in pieces)
        and len(set(value)) > 3
        and is_filled_in(value)
    )


def is_chosen(value: str) -> bool:
    """Tell a password from the words that follow "the password is" in prose."""
    if len(value) < 6 or not is_literal(value):
        return False
    rest = re.sub(_TERM, "a", value)
    if value.isdigit() or is_random(value):
        return not re.fullmatch(r"\d+0000", value)
    if re.fullmatch(r"[\d.:/+-]+", rest):
        return False
    return not re.fullmatch(_NAME, rest.rstrip("!?*")) or _is_passphrase(value)


def is_strong(value: str) -> bool:
    """Tell whether a value is a password even where nothing assigns it, as in `Autumn#2031`."""
    kinds = (r"[a-z]", r"[A-Z]", r"\d", r"[!@#$%^&*]|^[A-Z][a-z]+[_-]?\d{3,}$")
    is_markup = re.search(r"[\"'`]|\]\(|\*\*|[=/<>]|[@#]v?\d+\.\d|(?i:issue|bug|ticket)#", value)
    is_varied = len(value) >= 8 and all(re.search(kind, value) for kind in kinds)
    is_drawn = re.fullmatch(r"(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d]{10,24}", value) and is_random(value)
    return bool(is_varied or is_drawn) and not is_markup and is_chosen(value)


def is_label(value: str) -> bool:
    """Tell whether a value is words that name a credential, as `db-password` does."""
    return bool(re.search(_SAYS_WHAT_IT_IS, value)) and not is_chosen(value)


def _is_scrambled(pieces: list[str]) -> bool:
    pairs = [a + b for piece in pieces for a, b in pairwise(piece) if not (a + b).isdigit()]
    if len(pairs) < _FEWEST_PAIRS or len(pairs) < 3 * len(pieces):
        return False
    # A capital inside a word is as rare as an odd pair.
    common = sum(
        pair.lower() in _COMMON_PAIRS and not (pair[0].islower() and pair[1].isupper())
        for pair in pairs
    )
    return common < _MOST_COMMON_IN_RANDOM * len(pairs)


def _is_passphrase(value: str) -> bool:
    words = re.split("[-_]" if any(map(str.isdigit, value)) else "-", value.lower())
    is_prose = not stop_words.ENGLISH.isdisjoint(words) or words[-1].endswith("ed")
    says_more = re.search(_SAYS_WHAT_IT_IS, value) or re.search(_TERM, value) or "/" in value
    return len(words) >= 3 and not words[0].isdigit() and not is_prose and not says_more
