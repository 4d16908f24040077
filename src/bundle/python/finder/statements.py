"""Walks the statements of a file, and reads what each of them imports."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from source import string

IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
IMPORT_FUNCTIONS = {"import_module", "__import__"}


class Statement(NamedTuple):
    node: ast.stmt
    # The code goes on if an import fails here.
    is_optional: bool
    is_top_level: bool


class Import(NamedTuple):
    # With leading dots if it is relative. None if it is computed at run time.
    module: str | None
    # What follows `from module import`.
    names: list[str]


def walk(
    body: list[ast.stmt], is_main: bool, is_optional: bool = False, is_top_level: bool = True
) -> Iterator[Statement]:
    """The statements that can run, in order."""
    for node in body:
        yield Statement(node, is_optional, is_top_level)
        own: list[ast.stmt] = getattr(node, "body", [])
        if isinstance(node, ast.If) and never_holds(node.test, is_main):
            own = []
        is_function = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
        is_guarded = is_optional and not is_function or catches_import_errors(node)
        yield from walk(own, is_main, is_guarded, False)
        clauses = getattr(node, "handlers", []) + getattr(node, "cases", [])
        others = [getattr(node, name, []) for name in ("orelse", "finalbody")]
        for block in [clause.body for clause in clauses] + others:
            yield from walk(block, is_main, is_optional, False)


def never_holds(test: ast.expr, is_main: bool) -> bool:
    if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq):
        sides = {last_name(side) or string(side) for side in (test.left, *test.comparators)}
        return not is_main and sides == {"__name__", "__main__"}
    return last_name(test) == "TYPE_CHECKING"


def catches_import_errors(node: ast.stmt) -> bool:
    if isinstance(node, ast.With):
        calls = [item.context_expr for item in node.items]
        return any(has_name(it, {"suppress"}) and has_name(it, IMPORT_ERRORS) for it in calls)
    if not isinstance(node, ast.Try):
        return False
    # A `try` around the whole solution is there for other errors.
    simple = (ast.Import, ast.ImportFrom, ast.Assign)
    is_for_imports = all(isinstance(statement, simple) for statement in node.body)
    return any(
        not isinstance(handler.body[-1], ast.Raise)
        and (
            handler.type is not None
            and has_name(handler.type, IMPORT_ERRORS - {"Exception", "BaseException"})
            or is_for_imports
            and (handler.type is None or has_name(handler.type, IMPORT_ERRORS))
        )
        for handler in node.handlers
    )


def imports(node: ast.stmt) -> Iterator[Import]:
    """Those of the statement itself, without those of the blocks in it."""
    if isinstance(node, ast.Import):
        yield from (Import(alias.name, []) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield Import("." * node.level + (node.module or ""), [alias.name for alias in node.names])
    parts = (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
    for call in (inner for part in parts for inner in ast.walk(part)):
        if isinstance(call, ast.Call) and last_name(call.func) in IMPORT_FUNCTIONS and call.args:
            yield Import(string(call.args[0]), [])


def exported(tree: ast.Module) -> list[str]:
    """The strings of `__all__`. In a package, `import *` loads the modules among them."""
    lists = (node for node in tree.body if has_name(node, {"__all__"}))
    return [name for node in lists for name in map(string, ast.walk(node)) if name]


def last_name(node: ast.AST) -> str | None:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else None


def has_name(node: ast.AST, names: set[str]) -> bool:
    return any(last_name(inner) in names for inner in ast.walk(node))
