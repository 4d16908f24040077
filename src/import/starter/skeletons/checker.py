"""Decides whether an output is correct. For now it must have the same words as the answer."""

import sys
from pathlib import Path
from typing import NoReturn

# The exit status is the verdict.
ACCEPT = 0
REJECT = 1


def reject(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(REJECT)


def words(text: bytes) -> list[str]:
    return text.decode(errors="replace").split()


# The case's input, what the solution printed, and the case's answer.
data = words(Path(sys.argv[1]).read_bytes())
output = words(Path(sys.argv[2]).read_bytes())
answer = words(Path(sys.argv[3]).read_bytes())

# Replace these checks with the problem's rules. The output can be any text, so check each
# word before you use it as a number or an index.
if len(output) != len(answer):
    reject(f"expected {len(answer)} words, got {len(output)}")
for i, expected in enumerate(answer):
    if output[i] != expected:
        reject(f"word {i + 1}: expected {expected}, got {output[i]}")
sys.exit(ACCEPT)
