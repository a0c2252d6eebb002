"""How many credentials the check for secrets refuses, and how many harmless texts.

A texts file is a JSON array of {"text", "secret"}. A placeholder such as {hex:32} is filled with
seeded random characters, so that no file holds anything that could pass for a real key.
"""

import argparse
import json
import random
import re
import statistics
import string
from pathlib import Path

from mnemo_tui.core.safety.secrets import find_secret

_ALPHABETS = {
    "alnum": string.ascii_letters + string.digits,
    "b64": string.ascii_letters + string.digits + "+/",
    "digits": string.digits,
    "hex": "0123456789abcdef",
    "lower": string.ascii_lowercase,
    "upper": string.ascii_uppercase + string.digits,
}
_PLACEHOLDER = re.compile(rf"\{{({'|'.join(_ALPHABETS)}):(\d+)\}}")


def filled(text: str, dice: random.Random) -> str:
    return _PLACEHOLDER.sub(lambda at: "".join(dice.choices(_ALPHABETS[at[1]], k=int(at[2]))), text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    own = Path(__file__).with_name("secret_texts.json")
    parser.add_argument("texts", type=Path, nargs="?", default=own, help="another texts file")
    dice = random.Random(1)
    refusals: dict[bool, list[bool]] = {True: [], False: []}
    for case in json.loads(parser.parse_args().texts.read_text(encoding="utf-8")):
        refusals[case["secret"]].append(find_secret(filled(case["text"], dice)) is not None)
    refused, false_alarms = (round(statistics.mean(each), 3) for each in refusals.values())
    print(json.dumps({"refused": refused, "false_alarms": false_alarms}))


if __name__ == "__main__":
    main()
