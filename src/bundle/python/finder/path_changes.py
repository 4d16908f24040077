"""Runs the statements of a file that change `sys.path`, and only what those need."""

from __future__ import annotations

import ast
import os
import sys
from collections import Counter

from source import Source

# The only modules that such a statement gets.
PATH_MODULES = {"sys", "os", "pathlib", "site", "inspect"}
CHANGES = {"sys.path.append", "sys.path.insert", "sys.path.extend", "site.addsitedir"}


class PathChanges:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._globals: dict[str, object] = {"__file__": source.file, "__name__": "__main__"}
        # What each imported name stands for, such as `sys.path` after `from sys import path`.
        self._imported: dict[str, str] = {}
        self._assignments: dict[str, ast.stmt] = {}
        self._assignments_run: list[tuple[str, ast.stmt]] = []
        # The statements that have added a folder of this machine.
        self.statements: list[ast.stmt] = []

    def visit(self, node: ast.stmt) -> None:
        """Takes each statement of the file, in order."""
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            self._import(node)
        elif self._changes_path(node):
            if not any(node in ast.walk(outer) for outer in self.statements):
                before = set(sys.path)
                self._run(node)
                sys.path[:] = [entry for entry in sys.path if isinstance(entry, str)]
                if any(os.path.exists(entry or ".") for entry in set(sys.path) - before):
                    self.statements.append(node)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            for target in targets(node):
                if isinstance(target, ast.Name):
                    self._assignments[target.id] = node

    def assignments(self) -> list[ast.stmt]:
        """Those whose value nothing else in the file reads."""
        reads = Counter(names_read(self._source.tree))
        for node in self.statements:
            reads.subtract(names_read(node))
        unread = []
        for name, node in reversed(self._assignments_run):
            if reads[name] == 0 and len(targets(node)) == 1:
                unread.append(node)
                reads.subtract(names_read(node))
        return unread

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            first = alias.name.partition(".")[0]
            if isinstance(node, ast.Import):
                full_name = alias.name if alias.asname else first
                single: ast.stmt = ast.Import([alias])
            else:
                full_name = f"{'.' * node.level}{node.module}.{alias.name}"
                single = ast.ImportFrom(node.module, [alias], node.level)
            if full_name.partition(".")[0] in PATH_MODULES:
                self._imported[alias.asname or first] = full_name
                self._run(ast.fix_missing_locations(single))

    def _changes_path(self, node: ast.stmt) -> bool:
        """Whether it does that and nothing else."""
        if isinstance(node, (ast.If, ast.For)):
            return all(map(self._changes_path, node.body + node.orelse))
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            return self._full_name(node.value.func) in CHANGES
        places = [it.value if isinstance(it, ast.Subscript) else it for it in targets(node)]
        is_new_variable = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        return [self._full_name(it) for it in places] == ["sys.path"] and not is_new_variable

    def _full_name(self, node: ast.expr) -> str | None:
        if isinstance(node, ast.Attribute):
            return f"{self._full_name(node.value)}.{node.attr}"
        return self._imported.get(node.id) if isinstance(node, ast.Name) else None

    def _run(self, node: ast.stmt) -> None:
        for name in names_read(node):
            assignment = self._assignments.pop(name, None)
            if assignment:
                self._run(assignment)
                self._assignments_run.append((name, assignment))
        try:
            code = compile(ast.Module([node], []), self._source.file, "exec")
            exec(code, self._globals)  # noqa: S102
        except Exception:  # noqa: BLE001
            # It needs more of the file. An import that is then not found gets a warning.
            return


def targets(node: ast.stmt) -> list[ast.expr]:
    if isinstance(node, (ast.AugAssign, ast.AnnAssign)):
        return [node.target]
    return node.targets if isinstance(node, ast.Assign) else []


def names_read(node: ast.AST) -> list[str]:
    names = (inner for inner in ast.walk(node) if isinstance(inner, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Load)]
