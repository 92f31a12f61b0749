"""The command line of a benchmark that has several parts."""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path


def run_parts(parts: Sequence[Callable[[Path], None]], description: str) -> None:
    """Run the parts that the user names, or all. Each gets a folder for its videos."""
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(by_name))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep rendered videos for reuse")
    args = parser.parse_args()
    if unknown := set(args.parts) - by_name.keys():
        parser.error(f"There is no part {unknown.pop()}. Choose from {', '.join(by_name)}.")
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.parts or by_name:
            by_name[name](args.keep or Path(scratch))
            print()
