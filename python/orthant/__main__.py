"""The `orthant` command."""

import sys

from orthant import _native


def main() -> None:
    _native.main(["orthant", *sys.argv[1:]])


if __name__ == "__main__":
    main()
