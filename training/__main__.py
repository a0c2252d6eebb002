"""Rebuild the weights in mnemo_tui/core/learned/weights, and print each head's figures.

    python -m training [HEAD]...

Each module of training/heads has a `train()` that saves its weights and yields its figures.
"""

import argparse
from importlib import import_module
from pkgutil import iter_modules

from training import heads


def main() -> None:
    known = [module.name for module in iter_modules(heads.__path__)]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("heads", nargs="*", metavar="HEAD", help=f"any of {', '.join(known)}")
    wanted = parser.parse_args().heads or known
    if unknown := set(wanted) - set(known):
        parser.error(f"there is no head {unknown.pop()!r}; use any of: {', '.join(known)}")
    for name in wanted:
        for line in import_module(f"training.heads.{name}").train():
            print(f"{name}: {line}", flush=True)


if __name__ == "__main__":
    main()
