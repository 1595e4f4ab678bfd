"""The Maven or Gradle command that runs some test classes, for a POSIX shell in the repository's root."""

import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache
from posixpath import join, normpath, relpath

from bugcast.project.modules import BuildSystem, Modules, folders_upwards
from bugcast.project.texts import CommittedTexts

_LISTED_MODULE = re.compile(r"<(?:module|subproject)>\s*([^<]*?)(?:/pom\.xml)?\s*</")
_XML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_FOLDER_FOR_A_LIST = re.compile(r"\w[^,:]*")  # In `-pl`, these marks and a leading `-` or `!` have other meanings.
_TEST_SOURCE_SET = re.compile(r"src/(\w+Test)/")


class Build:
    """The build files of one commit. No build script is run."""

    def __init__(self, committed: CommittedTexts) -> None:
        self._committed = committed
        self._paths = committed.tree
        self.modules = Modules.among(self._paths)
        self._listed_modules = cache(self._read_listed_modules)

    def command(self, class_names: Mapping[str, str]) -> str | None:
        """Take the name of the class at each path. Return None if neither Maven nor Gradle builds any of them."""
        maven: dict[str, dict[str, str]] = defaultdict(dict)  # For each reactor, this has each class's module.
        gradle = defaultdict(list)
        for path, name in class_names.items():
            module = self.modules.of(path)
            if module.build_system == BuildSystem.MAVEN:
                maven[self._reactor_of(module.folder)][path] = module.folder
            elif module.build_system == BuildSystem.GRADLE and (task := self._gradle_task(module.folder, path)):
                gradle[module.folder, task].append(name)
        commands = [
            self._maven(reactor, folders.values(), [class_names[path] for path in folders])
            for reactor, folders in maven.items()
        ]
        commands += [self._gradle(folder, task, names) for (folder, task), names in gradle.items()]
        return " && ".join(map(shlex.join, commands)) or None

    def _maven(self, reactor: str, folders: Collection[str], names: list[str]) -> list[str]:
        words = [self._program("mvnw", reactor) or "mvn"]
        if reactor:
            words += ["-f", f"./{reactor}"]
        words.append("test")
        modules = sorted({relpath(folder or ".", reactor or ".") for folder in folders})
        if all(map(_FOLDER_FOR_A_LIST.fullmatch, modules)):
            words += ["-pl", ",".join(modules), "-am"]
        words.append("-Dtest=" + ",".join(dict.fromkeys(names)))
        if modules != ["."] or self._listed_modules(reactor):
            # The other modules of the build have none of these tests, which Surefire would take for an error.
            words.append("-Dsurefire.failIfNoSpecifiedTests=false")
        return words

    def _reactor_of(self, folder: str) -> str:
        """Return the folder of the outermost pom.xml that leads to this module through lists of modules."""
        reactor = folder
        for above in folders_upwards(folder)[1:]:
            if reactor in self._listed_modules(above):
                reactor = above
        return reactor

    def _read_listed_modules(self, folder: str) -> set[str]:
        pom = join(folder, "pom.xml")
        contents = self._committed.contents([self._paths[pom]] if pom in self._paths else [])
        text = _XML_COMMENT.sub("", b"".join(contents.values()).decode(errors="replace"))
        return {normpath(join(folder, name)) for name in _LISTED_MODULE.findall(text)}

    def _gradle(self, folder: str, task: str, names: list[str]) -> list[str]:
        """A project is given by its folder where possible, as only running the settings would tell its name."""
        words = [self._program("gradlew", folder) or "gradle"]
        start = folder
        if self._has_subprojects(folder):  # A bare task would run in those too, and fail for want of these tests.
            start = self._nearest_with(("settings.gradle", "settings.gradle.kts"), folder) or ""
            project = folder.removeprefix(start).strip("/")
            task = "".join(f":{part}" for part in (*project.split("/"), task) if part)
        if start:
            words += ["-p", f"./{start}" if start.startswith("-") else start]
        words.append(task)
        for name in names:
            words += ["--tests", name]
        return words

    def _gradle_task(self, folder: str, path: str) -> str | None:
        """A source set such as `integrationTest` has a task of its own name. Android's needs a device."""
        source_set = _TEST_SOURCE_SET.match(path.removeprefix(folder).lstrip("/"))
        if source_set:
            return None if source_set[1] == "androidTest" else source_set[1]
        return "testDebugUnitTest" if join(folder, "src/main/AndroidManifest.xml") in self._paths else "test"

    def _has_subprojects(self, folder: str) -> bool:
        inside = join(folder, "")
        own_sources = join(folder, "src/")
        return any(
            self.modules.of(path).folder != folder
            for path in self._paths
            if path.startswith(inside) and not path.startswith(own_sources)
        )

    def _program(self, wrapper: str, folder: str) -> str | None:
        """Return the build's wrapper script, if it has one."""
        place = self._nearest_with((wrapper,), folder)
        return None if place is None else "./" + join(place, wrapper)

    def _nearest_with(self, names: tuple[str, ...], folder: str) -> str | None:
        for above in folders_upwards(folder):
            if any(join(above, name) in self._paths for name in names):
                return above
        return None
