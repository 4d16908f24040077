"""One file of Python, and the places in it that a bundle may change."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from importlib.util import decode_source
from itertools import accumulate
from typing import NamedTuple

CODING = re.compile(r"\A((?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+")


class Span(NamedTuple):
    """Offsets in the text's UTF-8."""

    start: int
    end: int


class Source:
    def __init__(self, file: str) -> None:
        self.file = file
        with open(file, "rb") as stream:
            saved = re.sub(rb"\r\n?", b"\n", stream.read())
        # The bundle is UTF-8, whatever its parts were saved in.
        self.text = CODING.sub(r"\1utf-8", decode_source(saved))
        self.tree = ast.parse(self.text, file)
        self._lines = self.text.split("\n")
        self._starts = [0, *accumulate(len(line.encode()) + 1 for line in self._lines)]

    def span(self, node: ast.stmt) -> Span:
        assert node.end_lineno is not None and node.end_col_offset is not None
        start = self._starts[node.lineno - 1] + node.col_offset
        return Span(start, self._starts[node.end_lineno - 1] + node.end_col_offset)

    def head_length(self) -> int:
        """What must stay at the top: a `#!` line, a docstring and imports from `__future__`."""
        lines = int(self.text.startswith("#!"))
        for node in self.tree.body:
            is_future = isinstance(node, ast.ImportFrom) and node.module == "__future__"
            if not is_future and not (node is self.tree.body[0] and is_docstring(node)):
                return min(self._starts[lines], self.span(node).start)
            lines = node.end_lineno or lines
        return len(self.text.encode())

    def remarks(self) -> list[Span]:
        """Each docstring, and each run of comments."""
        spans: list[Span] = []
        last_row = -1
        for token in self._tokens():
            if token.type == tokenize.COMMENT:
                row, column = token.start
                code = self._lines[row - 1][:column].rstrip()
                start = self._starts[row - 1] + len(code.encode())
                if row == last_row + 1 and not code:
                    start = spans.pop().start
                spans.append(Span(start, self._starts[row] - 1))
                last_row = row
        owners = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
        for node in ast.walk(self.tree):
            if isinstance(node, owners) and node.body and is_docstring(node.body[0]):
                spans.append(self.span(node.body[0]))
        return spans

    def indents(self) -> list[tuple[Span, int]]:
        """The blanks before each line of code, and how many spaces can take their place."""
        indents = []
        depth, last_row, starts_statement = 0, 0, True
        for token in self._tokens():
            row, column = token.start
            if token.type in (tokenize.INDENT, tokenize.DEDENT):
                depth += 1 if token.type == tokenize.INDENT else -1
            elif token.type == tokenize.NEWLINE:
                starts_statement = True
            elif token.type not in (tokenize.COMMENT, tokenize.NL, tokenize.ENDMARKER):
                if row > last_row and column:
                    start = self._starts[row - 1]
                    indents.append((Span(start, start + column), depth if starts_statement else 0))
                last_row, starts_statement = token.end[0], False
        return indents

    def _tokens(self) -> Iterator[tokenize.TokenInfo]:
        return tokenize.generate_tokens(io.StringIO(self.text).readline)


def is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and string(node.value) is not None


def string(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
