"""Runs a solution under pdb. The solution reads a file, so that pdb keeps the terminal."""

import bdb
import os
import pdb  # noqa: T100
import sys
import traceback
from typing import Any


def fresh_globals(input_path: str, path: str) -> "dict[str, Any]":
    os.dup2(os.open(input_path, os.O_RDONLY), 0)
    sys.stdin = os.fdopen(0, closefd=False)
    return {"__name__": "__main__", "__file__": path}


def main() -> None:
    input_path, path = sys.argv[1:3]
    sys.argv = sys.argv[2:]
    sys.path[0] = os.path.dirname(path)
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    screen = os.fdopen(os.dup(1), "w", buffering=1)
    debugger = pdb.Pdb(stdin=os.fdopen(os.dup(0)), stdout=screen)

    def stop_at_caller(*_: object, **__: object) -> None:
        debugger.set_trace(sys._getframe(1))

    sys.breakpointhook = stop_at_caller
    try:
        exec(code, fresh_globals(input_path, path))  # noqa: S102
    except SystemExit:
        pass
    except bdb.BdbQuit:
        return
    except BaseException as error:  # noqa: BLE001 (Ctrl-C stops in the debugger too)
        frames = error.__traceback__.tb_next if error.__traceback__ else None
        traceback.print_exception(type(error), error, frames)
        debugger.reset()
        debugger.interaction(None, frames)
        return
    sys.stdout.flush()
    print("\nIt ran to its end, so it starts again and stops at the first line.", file=screen)
    debugger.run(code, fresh_globals(input_path, path))


main()
