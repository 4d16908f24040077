"""Tells the standard library, installed packages and the user's own files apart."""

from __future__ import annotations

import csv
import os
import sys
from pathlib import Path

SITE_FOLDERS = {"site-packages", "dist-packages"}
# Any other file is compiled code, or data that the package may read.
PLAIN_ENDS = (".py", ".pyi", ".pyc", "py.typed")
# A larger package, such as sympy, fits no judge's limit.
MAX_BYTES = 512 << 10


def standard_folders(path: list[str]) -> set[Path]:
    """The entries of a new interpreter's `sys.path` that hold the standard library."""
    own = {os.path.abspath(it) for it in os.environ.get("PYTHONPATH", "").split(os.pathsep)}
    prefixes = {Path(sys.base_prefix), Path(sys.base_exec_prefix)}
    folders = (Path(entry) for entry in path if entry not in own)
    inside = {it for it in folders if prefixes & set(it.parents) and not is_site(it)}
    return inside | {Path(os.__file__).parent}


def is_site(folder: Path) -> bool:
    return not SITE_FOLDERS.isdisjoint(folder.parts)


def is_installed(place: Path) -> bool:
    """`place` is the file or the folder of a top-level module."""
    return is_site(place.parent) or metadata_folder(place) is not None


def is_plain(place: Path) -> bool:
    """Whether it is small, and nothing but Python source."""
    size = 0
    for file in place.rglob("*") if place.is_dir() else [place]:
        if file.is_file():
            size += file.stat().st_size if file.suffix == ".py" else 0
            if size > MAX_BYTES or not file.name.endswith(PLAIN_ENDS):
                return False
    return size > 0


def metadata_folder(place: Path) -> Path | None:
    for record in sorted(place.parent.glob("*.dist-info/RECORD")):
        rows = csv.reader(record.read_text("utf-8", "replace").splitlines())
        if any(row and row[0].partition("/")[0] == place.name for row in rows):
            return record.parent
    # In a project's own folder, such a folder is left over from building the project.
    if is_site(place.parent):
        for names in sorted(place.parent.glob("*-info/top_level.txt")):
            if place.stem in names.read_text("utf-8", "replace").split():
                return names.parent
    return None


def package(place: Path) -> dict[str, object]:
    """What its licence notice is made from."""
    from email import message_from_string

    folder = metadata_folder(place)
    files = [it for name in ("METADATA", "PKG-INFO") for it in folder.glob(name)] if folder else []
    fields = message_from_string(files[0].read_text("utf-8", "replace") if files else "")

    def first(*keys: str) -> str | None:
        values = (str(fields.get(key, "")).strip().partition("\n")[0] for key in keys)
        return next((value for value in values if value not in ("", "UNKNOWN")), None)

    author = first("Author", "Author-email")
    url = first("Home-page", "Project-URL")
    return {
        "name": first("Name") or place.stem,
        "version": first("Version") or "",
        "licence": first("License-Expression", "License"),
        "url": url and url.split()[-1],
        "authors": [author] if author else [],
        "folders": [str(folder), str(folder / "licenses")] if folder else [],
    }
