"""For gdb: after a crash, selects the solution's own line, and not one deep in a library."""

import itertools
import os
from collections.abc import Iterator
from typing import Any

import gdb  # type: ignore[import-not-found,import-untyped,unused-ignore]

# A stack overflow has millions.
MOST_FRAMES = 200
SHOWN_FRAMES = 8


def frames() -> "Iterator[Any]":
    frame = gdb.newest_frame()
    while frame:
        yield frame
        frame = frame.older()


def is_own(frame: Any) -> bool:
    table = frame.find_sal().symtab
    path = table.fullname() if table else ""
    return path.startswith(os.environ["JUDGE_SOURCES"]) and os.path.exists(path)


def on_stop(event: Any) -> None:
    if not isinstance(event, gdb.SignalEvent):
        return
    levels = enumerate(itertools.islice(frames(), MOST_FRAMES))
    own = [level for level, frame in levels if is_own(frame)]
    if own:
        print("\nIn your code, from the outermost call to the innermost:")
    for level in reversed(own[:SHOWN_FRAMES]):
        gdb.execute(f"frame {level}")


gdb.events.stop.connect(on_stop)
