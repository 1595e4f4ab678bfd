"""Paths on file systems that ignore letter case, and on Windows, which limits their length."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

_ANY_LENGTH = "\\\\?\\"  # Windows passes a path that begins with this on as it is, and so does not limit its length.


def real_paths(paths: Iterable[Path]) -> list[Path]:
    """Resolve each path, and spell it in the letter case that it has on disk. A path need not exist.

    `Path.resolve` alone keeps the case that was typed, on macOS and on a Windows drive under WSL.
    """
    spelled: dict[Path, Path] = {}

    def spell(path: Path) -> Path:
        if path not in spelled:
            spelled[path] = with_name_on_disk(spell(path.parent) / path.name) if path.name else path
        return spelled[path]

    return [spell(path.resolve()) for path in paths]


def real_path(path: Path) -> Path:
    return real_paths([path])[0]


def with_name_on_disk(path: Path) -> Path:
    """Spell the last part of the path as its folder lists it. A link is not followed."""
    if not ignores_case(path):
        return path
    try:
        names = os.listdir(openable(path.parent))  # noqa: PTH208 - making a `Path` of each name is slow
    except OSError:
        return path
    if path.name in names:
        return path
    wanted = path.name.lower()
    return path.with_name(next((name for name in names if name.lower() == wanted), path.name))


def ignores_case(path: Path) -> bool:
    """Tell whether this file or folder exists, and is found under its name in the opposite case too."""
    try:
        return os.path.samestat(os.lstat(openable(path)), os.lstat(openable(path.parent / path.name.swapcase())))
    except OSError:
        return False


def openable(path: Path | str) -> str:
    """Spell a path so that it can be opened at any length. Windows would say that a long one does not exist."""
    if sys.platform == "win32":
        return extended_windows_path(os.path.abspath(path))  # noqa: PTH100 - this also turns each / into \
    return str(path)


def extended_windows_path(absolute: str) -> str:
    if absolute.startswith((_ANY_LENGTH, "\\\\.\\")):
        return absolute
    if absolute.startswith("\\\\"):
        return _ANY_LENGTH + "UNC\\" + absolute.removeprefix("\\\\")
    return _ANY_LENGTH + absolute


def is_folder(path: Path) -> bool:
    return Path(openable(path)).is_dir()
