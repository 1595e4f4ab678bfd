"""Which module and which package a Java file belongs to.

Modules are found from where the build files lie. No build script is run.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

from bugcast.scoring.rows import JavaFile
from bugcast.support.text import file_name

DEFAULT_PACKAGE = "(default package)"
NO_MODULE = "(no module)"
ROOT_MODULE = "(root module)"

_BAZEL_FILES = ("BUILD", "BUILD.bazel")
_GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")


class BuildSystem(StrEnum):
    MAVEN = "maven"
    GRADLE = "gradle"
    BAZEL = "bazel"


class Module(NamedTuple):
    """A Maven module, a Gradle project or a Bazel package."""

    folder: str  # It starts from the repository's root, and has no final slash. The root itself is "".
    build_system: BuildSystem | None  # A file that is under no build file has none.

    @property
    def name(self) -> str:
        """A module goes by its folder, which is unique and is what `mvn -pl` and `gradle -p` take."""
        if not self.build_system:
            return NO_MODULE
        return self.folder or ROOT_MODULE


def package_of(file: JavaFile) -> str:
    """Return the package that the file declares, such as `org.shop.cart`."""
    return file.outline.header.package or DEFAULT_PACKAGE


class Modules:
    """The modules of one repository. `Modules.on_disk(root).of("core/src/main/java/A.java").folder` is "core"."""

    def __init__(self, files_in: Callable[[str], Collection[str]]) -> None:
        """`files_in` returns the names of the files that lie directly in a folder."""
        self._files_in = cache(files_in)
        self._build_system_in = cache(self._find_build_system)
        self._module_of_folder = cache(self._find_module)

    @classmethod
    def on_disk(cls, root: Path) -> Self:
        def files_in(folder: str) -> list[str]:
            try:
                with os.scandir(root / folder) as entries:
                    return [entry.name for entry in entries if entry.is_file()]
            except (FileNotFoundError, NotADirectoryError):
                return []  # A change may name a file that is no longer there.

        return cls(files_in)

    @classmethod
    def among(cls, paths: Iterable[str]) -> Self:
        """Find the modules among the paths of all files, such as those of a commit's tree."""
        names_in = defaultdict(list)
        for path in paths:
            folder, _, name = path.rpartition("/")
            names_in[folder].append(name)
        return cls(lambda folder: names_in.get(folder, []))

    def of(self, path: str) -> Module:
        """Return the module of a file, whose path starts from the repository's root."""
        return self._module_of_folder(path.rpartition("/")[0])

    def _find_module(self, folder: str) -> Module:
        upwards = folders_upwards(folder)
        modules = [Module(above, system) for above in upwards if (system := self._build_system_in(above))]
        bazel_packages = [
            Module(above, BuildSystem.BAZEL)
            for above in upwards
            if any(name in self._files_in(above) for name in _BAZEL_FILES)
        ]
        if not modules:
            return bazel_packages[0] if bazel_packages else Module("", None)
        nearest = modules[0]
        if nearest.build_system == BuildSystem.GRADLE and (project := self._project_without_script(folder, nearest)):
            return project
        # Where a repository has two builds, the one at its root may not cover the code that lies outside `src`.
        if bazel_packages and not nearest.folder and "src" not in upwards:
            return bazel_packages[0]
        return nearest

    def _find_build_system(self, folder: str) -> BuildSystem | None:
        names = self._files_in(folder)
        if "pom.xml" in names:
            return BuildSystem.MAVEN
        if any(_is_gradle_script(name, folder) for name in names):
            return BuildSystem.GRADLE
        return None

    def _project_without_script(self, folder: str, parent: Module) -> Module | None:
        """One script may set up many Gradle projects. Each then shows only by having a `src/<set>/java` of its own."""
        has_settings = any(
            name in self._files_in(above) for above in folders_upwards(parent.folder) for name in _GRADLE_SETTINGS
        )
        if not has_settings:
            return None
        parts = folder.split("/")
        depth_of_parent = len(parent.folder.split("/")) if parent.folder else 0
        for depth in range(depth_of_parent, len(parts) - 2):
            if parts[depth] == "src" and parts[depth + 2].startswith(("java", "resources")):
                return Module("/".join(parts[:depth]), BuildSystem.GRADLE)
        return None


def folders_upwards(folder: str) -> list[str]:
    """Return the folder and all those above it, ending with the root."""
    folders = [folder]
    while folders[-1]:
        folders.append(folders[-1].rpartition("/")[0])
    return folders


def _is_gradle_script(name: str, folder: str) -> bool:
    """Some builds name each script after its project, as in `web/web.gradle` or `web/shop-web.gradle`."""
    stem, is_gradle, rest = name.rpartition(".gradle")
    if not is_gradle or rest not in ("", ".kts"):
        return False
    project = file_name(folder)
    return stem in ("build", "settings") or (project != "" and (stem == project or stem.endswith(f"-{project}")))
