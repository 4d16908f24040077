"""The fork server of a Python program: `python3 server.py FILE ARGUMENTS`.

It compiles FILE once, and each copy of this process then behaves like `python3 FILE`.
`process/unix/fork_server.rs` describes the protocol.
"""

from __future__ import annotations

import _socket
import atexit
import gc
import os
import struct
import sys
from types import CodeType, ModuleType

# Importing these has no effect that depends on the run.
PRELOADED = """abc array bisect cmath collections contextlib copy dataclasses datetime decimal enum
fractions functools graphlib heapq io itertools json math numbers operator pathlib pprint queue
random re resource statistics string threading time traceback types typing"""
LONGEST_ARGUMENTS = 16 << 10
IS_CPYTHON = sys.implementation.name == "cpython"


def load(path: str) -> CodeType:
    """Compiles the program, and imports the standard modules that its top level names."""
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    for name in PRELOADED.split():
        if name in code.co_names:
            try:
                __import__(name)
            except ImportError:
                pass
    if sys.path[0] == os.path.dirname(os.path.realpath(__file__)):
        sys.path[0] = os.path.dirname(os.path.realpath(path))
        # A file beside the program overrides a standard module.
        for entry in os.listdir(sys.path[0]):
            if entry.endswith(".py"):
                sys.modules.pop(entry[:-3], None)
    return code


def serve(supervisor: _socket.socket) -> None:
    """Returns only in a copy."""
    report = struct.Struct("4q").pack
    supervisor.send(report(0, 0, 0, 0))
    while True:
        child = os.fork()
        if child == 0:
            return
        ended = 0
        while ended != child:
            ended, status, usage = os.wait4(-1, 0)
        try:
            os.waitpid(-1, os.WNOHANG)
            has_leftovers = True
        except ChildProcessError:
            has_leftovers = False
        cpu = int((usage.ru_utime + usage.ru_stime) * 1e6)
        supervisor.send(report(status, cpu, usage.ru_maxrss, has_leftovers))


def receive_run(supervisor: _socket.socket) -> None:
    words, attached, _, _ = supervisor.recvmsg(LONGEST_ARGUMENTS, 64)
    supervisor.close()
    if not attached:
        os._exit(1)
    for stream, file in enumerate(struct.unpack("3i", attached[0][2])):
        os.dup2(file, stream)
        os.close(file)
    sys.argv = [os.fsdecode(word) for word in words.split(b"\0")[:-1]]
    if "random" in sys.modules:
        sys.modules["random"].seed(0)


def run(code: CodeType, main: ModuleType) -> int:
    """Gives the exit status."""
    try:
        exec(code, main.__dict__)  # noqa: S102
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 255
        print(request.code, file=sys.stderr)
        return 1
    except BaseException as error:  # noqa: BLE001
        frames = error.__traceback__.tb_next if error.__traceback__ else None
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        return 1
    return 0


def flush() -> bool:
    try:
        for stream in (sys.stdout, sys.stderr):
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
    except (AttributeError, OSError, ValueError):
        return False
    return True


def exit_quickly(main: ModuleType, status: int) -> None:
    """CPython's own exit frees every module, and so copies most pages of the server."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    is_flushed = flush()
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    # A file that the program has left open is written when it is freed.
    while main.__dict__:
        main.__dict__.popitem()
    gc.collect()
    flush()
    os._exit(status if is_flushed else 120)


def start() -> None:
    socket_file, coverage_file = map(int, os.environ.pop("JUDGE_FORK_SERVER").split())
    os.close(coverage_file)
    supervisor = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, socket_file)
    code = load(sys.argv[1])
    main = ModuleType("__main__")
    main.__dict__.update(__file__=sys.argv[1], __annotations__={}, __cached__=None)
    main.__dict__["__builtins__"] = sys.modules["builtins"]
    sys.modules["__main__"] = main
    if IS_CPYTHON:
        gc.freeze()
    serve(supervisor)
    receive_run(supervisor)
    status = run(code, main)
    if IS_CPYTHON:
        exit_quickly(main, status)
    sys.exit(status)


start()
