"""What capture keeps of labelled prompts, and what it keeps by mistake.

    python -m benchmarks.capture PROMPTS.json

The file is a list of prompts: `text`, whether to `keep` it, and for those a `gist`, which is a
phrase that the proposed memory must hold.
"""

import argparse
import json
from contextlib import closing
from pathlib import Path
from statistics import mean

from benchmarks.harness import scratch
from mnemo_tui.services.capture.propose import capture_text


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("prompts", type=Path)
    kept, junk = [], []
    with scratch() as place, closing(place.open()) as mnemo:
        for prompt in json.loads(parser.parse_args().prompts.read_bytes()):
            texts = capture_text(mnemo, [prompt["text"]], dry_run=True).texts
            if prompt["keep"]:
                kept.append(any(prompt["gist"].casefold() in each.casefold() for each in texts))
            else:
                junk.append(bool(texts))
    print(f"kept {mean(kept):.3f} of {len(kept)}, junk {mean(junk):.3f} of {len(junk)}")


if __name__ == "__main__":
    main()
