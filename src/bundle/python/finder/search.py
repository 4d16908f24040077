"""Follows the imports of a solution as the interpreter would, but runs no module."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import NamedTuple

import installed
import statements
from path_changes import PathChanges
from source import Source


class Module(NamedTuple):
    name: str
    # None for a package without `__init__.py`.
    source: Source | None
    # Where its submodules are. None if it is no package.
    folders: list[str] | None


class Place(NamedTuple):
    file: str
    line: int


class CannotBundle(Exception):
    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.note = note(place, message)


class StaysAnImport(Exception):
    """An installed package has turned out to need more than its sources."""


def describe(
    solution: str, path: list[str], takes_optional: bool, left_out: set[str]
) -> dict[str, object]:
    try:
        source = Source(solution)
    except (SyntaxError, ValueError):
        # The check of the bundle reports this.
        return {}
    folder = os.path.dirname(os.path.realpath(solution))
    os.chdir(folder)
    while True:
        sys.path[:] = [folder, *path]
        search = Search(installed.standard_folders(path), takes_optional, left_out)
        try:
            return search.describe(source)
        except StaysAnImport as error:
            left_out.add(error.args[0])
        except CannotBundle as error:
            return {"error": error.note}


class Search:
    def __init__(self, standard: set[Path], takes_optional: bool, left_out: set[str]) -> None:
        self.standard = standard
        self.takes_optional = takes_optional
        self.left_out = set(left_out)
        self.modules: dict[str, Module] = {}
        self.changes: dict[str, PathChanges] = {}
        # The file or folder of each installed package that is taken in.
        self.packages: dict[str, Path] = {}
        self.warnings: list[dict[str, object]] = []

    def describe(self, solution: Source) -> dict[str, object]:
        main = Module("__main__", solution, None)
        self.follow(main)
        found: dict[str, object] = {"imports": sorted(self.left_out), "warnings": self.warnings}
        if self.modules:
            found["solution"] = self.describe_module(main)
            found["head_length"] = solution.head_length()
            found["modules"] = [self.describe_module(it) for it in self.modules.values()]
            found["packages"] = {it: installed.package(at) for it, at in self.packages.items()}
        return found

    def describe_module(self, module: Module) -> dict[str, object]:
        name, source, folders = module
        found: dict[str, object] = {"name": name, "is_package": folders is not None}
        if source:
            changes = self.changes[name]
            # Another module may import a variable, unless it is the solution's.
            unneeded = changes.statements + (changes.assignments() if name == "__main__" else [])
            found.update(file=printable(source.file), text=source.text)
            found.update(remarks=source.remarks(), indents=source.indents())
            found["path_changes"] = [source.span(node) for node in unneeded]
        return found

    def follow(self, module: Module) -> None:
        if module.source is None:
            return
        changes = self.changes[module.name] = PathChanges(module.source)
        for statement in statements.walk(module.source.tree.body, module.name == "__main__"):
            changes.visit(statement.node)
            place = Place(module.source.file, statement.node.lineno)
            for name, members in statements.imports(statement.node):
                if name is None and top(module.name) in self.packages:
                    raise StaysAnImport(top(module.name))
                name = absolute(name or "", module)
                is_own_part = top(name) == top(module.name)
                if not name or statement.is_optional and not (is_own_part or self.takes_optional):
                    continue
                try:
                    is_found = self.add_with_members(name, members, place)
                except CannotBundle:
                    if not statement.is_optional:
                        raise
                    continue
                if not is_found and statement.is_top_level:
                    message = f"the module `{name}` was not found, so the bundle does not have it"
                    self.warnings.append(note(place, message))

    def add_with_members(self, name: str, members: list[str], place: Place) -> bool:
        is_found = self.add(name, place)
        module = self.modules.get(name)
        if module and module.source and members == ["*"]:
            members = statements.exported(module.source.tree)
        for member in members if module else []:
            self.add(f"{name}.{member}", place)
        return is_found

    def add(self, name: str, place: Place) -> bool:
        """Takes in a module and the packages around it. Returns false if it does not exist."""
        if name in self.modules or name in self.left_out or name == "__main__":
            return True
        parent, _, last = name.rpartition(".")
        if not parent:
            spec = find_top_level(name)
        elif not self.add(parent, place):
            return False
        elif parent not in self.modules or name in self.modules:
            return True
        else:
            spec = PathFinder.find_spec(last, self.modules[parent].folders or [])
        if spec and (parent or self.is_wanted(spec)):
            self.load(name, spec, place)
        return spec is not None

    def is_wanted(self, spec: ModuleSpec) -> bool:
        """Whether a top-level module belongs in the bundle."""
        folders = list(spec.submodule_search_locations or [])
        if not folders and not (spec.has_location and spec.origin):
            return False
        place = Path(folders[0] if folders else str(spec.origin))
        if place.parent in self.standard:
            return False
        if installed.is_installed(place):
            if not installed.is_plain(place):
                self.left_out.add(spec.name)
                return False
            self.packages[spec.name] = place
        return True

    def load(self, name: str, spec: ModuleSpec, place: Place) -> None:
        locations = spec.submodule_search_locations
        folders = None if locations is None else list(locations)
        try:
            source = read(name, spec.origin, place) if spec.origin else None
        except CannotBundle:
            if top(name) in self.packages:
                raise StaysAnImport(top(name)) from None
            raise
        self.modules[name] = Module(name, source, folders)
        self.follow(self.modules[name])


def find_top_level(name: str) -> ModuleSpec | None:
    # `importlib.util.find_spec` would answer with the modules that this program has loaded.
    finders = (finder for finder in sys.meta_path if hasattr(finder, "find_spec"))
    return next(filter(None, (finder.find_spec(name, None) for finder in finders)), None)


def read(name: str, file: str, importer: Place) -> Source:
    if not file.endswith(".py") or not os.path.isfile(file):
        raise CannotBundle(
            importer,
            f"the module `{name}` cannot be bundled, because {os.path.basename(file)} is not a "
            "plain file of Python source; use a .py file, or import it in a `try` with "
            "`except ImportError`",
        )
    try:
        return Source(file)
    except (SyntaxError, ValueError, OSError) as error:
        place = Place(file, getattr(error, "lineno", None) or 1)
        message = f"{getattr(error, 'msg', error)}; fix this module, or stop importing it"
        raise CannotBundle(place, message) from None


def absolute(name: str, importer: Module) -> str:
    """Empty for a relative import that leads out of its package."""
    rest = name.lstrip(".")
    dots = len(name) - len(rest)
    if not dots:
        return name
    parts = importer.name.split(".")
    length = len(parts) - dots + (importer.folders is not None)
    return ".".join(parts[:length] + ([rest] if rest else [])) if length > 0 else ""


def top(name: str) -> str:
    return name.partition(".")[0]


def note(place: Place, message: str) -> dict[str, object]:
    return {"file": printable(place.file), "line": place.line, "message": printable(message)}


def printable(text: str) -> str:
    """JSON cannot hold a file name that is not UTF-8."""
    return text.encode("utf-8", "replace").decode()
