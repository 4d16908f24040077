"""Talks to the solution: stdout goes to it, and stdin comes from it. Replace this example.

The case's input holds a secret number. The solution reads the largest possible one. It asks
"? x", and reads "<", ">" or "=", as in "secret < x". It ends with "! secret".
"""

import sys
from pathlib import Path
from typing import NoReturn

# The exit status is the verdict.
ACCEPT = 0
REJECT = 1
BAD_CASE = 3

LARGEST = 1_000_000_000
MAX_QUERIES = 30


def finish(status: int, reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(status)


def send(message: object) -> None:
    # Without the flush, the solution would wait for ever.
    print(message, flush=True)


def receive() -> tuple[str, int]:
    try:
        kind, number = sys.stdin.readline().split()
        if kind in ("?", "!"):
            return kind, int(number)
    except ValueError:
        pass
    finish(REJECT, 'expected "? x" or "! x"')


try:
    secret = int(Path(sys.argv[1]).read_text().split()[0])
except (IndexError, ValueError):
    finish(BAD_CASE, "the input must start with a number")

send(LARGEST)
queries = 0
while True:
    kind, x = receive()
    if kind == "!":
        # A checker, if there is one, gets this as the output.
        Path(sys.argv[2]).write_text(f"{x}\n")
        finish(ACCEPT if x == secret else REJECT, f"the secret is {secret}")
    queries += 1
    if queries > MAX_QUERIES:
        finish(REJECT, "too many queries")
    send("<" if secret < x else ">" if secret > x else "=")
