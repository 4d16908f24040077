"""A slow solution that is surely correct. `judge stress` compares your solution with it."""

import sys


def main() -> None:
    words = iter(sys.stdin.read().split())
    n = int(next(words))

    # Try every possibility here.
    print(n)


main()
