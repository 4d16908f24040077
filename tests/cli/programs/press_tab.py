"""Types lines into a real shell on a terminal, and prints the words that Tab made of each.

Usage: press_tab.py SHELL SCRIPT LINE...

SCRIPT holds the completions. A tab in a LINE is the Tab key. The completed line then runs with a
function in place of `judge`, which prints its arguments.
"""

import os
import pty
import re
import select
import sys

SHELLS = {
    "bash": (["--norc", "--noprofile"], "judge() { printf '<%s>' \"$@\"; printf '[%s]' done; }"),
    "zsh": (
        ["-f"],
        "autoload compinit; compinit -uD; judge() { printf '<%s>' \"$@\"; printf '[%s]' done }",
    ),
    "fish": (["--no-config"], "function judge; printf '<%s>' $argv; printf '[%s]' done; end"),
}
# It only turns a hang into a failure.
DEADLINE = 180


def read_until(terminal: int, pattern: bytes) -> bytes:
    seen = b""
    while not (found := re.search(pattern, seen, re.DOTALL)):
        if not select.select([terminal], [], [], DEADLINE)[0]:
            sys.exit(f"the shell stopped after {seen!r}")
        seen += os.read(terminal, 4096)
    return found[1]


def main() -> None:
    shell, script, *lines = sys.argv[1:]
    flags, setup = SHELLS[shell]
    pid, terminal = pty.fork()
    if pid == 0:
        os.execvpe(shell, [shell, *flags, "-i"], os.environ | {"TERM": "dumb", "HISTFILE": ""})
    # Keys count as keys only once the shell shows its prompt.
    prompt = "PS1=ready\\>" if shell != "fish" else "function fish_prompt; echo ready\\>; end"
    os.write(terminal, f"{setup}; source {script}; {prompt}\n".encode())
    read_until(terminal, rb"(ready>)")
    for line in lines:
        os.write(terminal, f"{line}\n".encode())
        print(read_until(terminal, rb"((?:<[^<>]*>)*)\[done\].*ready>").decode())
    os.close(terminal)
    os.waitpid(pid, 0)


main()
