"""Reading one of JaCoCo's XML reports. The DTD that it names is never fetched, and no entity is expanded."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from bugcast.support.errors import BugcastError

_WHAT_TO_GIVE = "give JaCoCo's XML report, such as jacoco.xml or jacocoTestReport.xml"


class ReportedLine(NamedTuple):
    missed_instructions: int
    covered_instructions: int
    missed_branches: int
    covered_branches: int


class ReportedMethod(NamedTuple):
    class_name: str  # An example is `Outer$Inner`.
    name: str
    first_line: int  # This is the first line that has code, which is seldom that of the name.


@dataclass
class ReportedFile:
    """What one report says of one source file."""

    package: str  # An example is `org/shop`.
    name: str
    group: str  # An aggregate report names the file's module here.
    methods: list[ReportedMethod] = field(default_factory=list)
    lines: dict[int, ReportedLine] = field(default_factory=dict)


@dataclass(frozen=True)
class JacocoReport:
    path: Path
    name: str  # Maven and Gradle put the module's name here.
    time: float  # The latest run of tests began at this time, in seconds. Failing that, the report was written then.
    files: list[ReportedFile]


def read_report(path: Path) -> JacocoReport:
    reader = _Reader()
    parser = expat.ParserCreate()
    parser.StartElementHandler = reader.start
    parser.EndElementHandler = reader.end
    parser.EntityDeclHandler = _refuse_entity
    try:
        with path.open("rb") as file:
            parser.ParseFile(file)
        time = max(reader.session_starts, default=path.stat().st_mtime)
    except OSError as error:
        raise BugcastError(f"{path}: {error.strerror}") from None
    except expat.ExpatError as error:
        if reader.report_name is None:
            raise BugcastError(f"{path}: not XML ({error}); {_WHAT_TO_GIVE}") from None
        raise BugcastError(f"{path}: the report is cut short or damaged ({error}); make it again") from None
    except (BugcastError, LookupError, ValueError) as error:  # Expat raises the last two for an unknown encoding.
        raise BugcastError(f"{path}, line {parser.CurrentLineNumber}: {error}") from None
    return JacocoReport(path, reader.report_name or "", time, list(reader.files.values()))


def may_have(path: Path, file_names: Iterable[str]) -> bool:
    """Tell whether a report may be about any of these files. This is far quicker than parsing it.

    Whatever does not look like a whole report may be, so that reading it can say what is wrong with it.
    """
    try:
        content = path.read_bytes()
    except OSError:
        return True
    if not content.rstrip().endswith(b"</report>"):
        return True
    return any(not name.isascii() or name.encode() in content for name in file_names)


def _refuse_entity(name: str, *_: object) -> None:
    raise BugcastError(f"it declares the entity `{name}`, which JaCoCo never does and bugcast does not expand")


class _Reader:
    """This collects the files of a report as the parser meets its elements."""

    def __init__(self) -> None:
        self.report_name: str | None = None
        self.session_starts: list[float] = []
        self.files: dict[tuple[str, ...], ReportedFile] = {}
        self._groups: list[str] = []
        self._package = ""
        self._class_name = ""
        self._file: ReportedFile | None = None

    def start(self, element: str, attributes: dict[str, str]) -> None:
        if self.report_name is None:
            if element != "report":
                raise BugcastError(f"it begins with <{element}>, not <report>; {_WHAT_TO_GIVE}")
            self.report_name = attributes.get("name", "")
        elif element != "counter":
            try:
                self._read(element, attributes)
            except KeyError as error:
                raise BugcastError(f"<{element}> lacks the attribute {error}") from None

    def end(self, element: str) -> None:
        if element == "group":
            self._groups.pop()

    def _read(self, element: str, attributes: dict[str, str]) -> None:
        if element == "line" and self._file:
            self._file.lines[_number(attributes["nr"])] = ReportedLine(
                missed_instructions=_number(attributes["mi"]),
                covered_instructions=_number(attributes["ci"]),
                missed_branches=_number(attributes.get("mb", "0")),
                covered_branches=_number(attributes.get("cb", "0")),
            )
        elif element == "method" and self._file and "line" in attributes:
            method = ReportedMethod(self._class_name, attributes["name"], _number(attributes["line"]))
            self._file.methods.append(method)
        elif element == "class":
            self._class_name = attributes["name"].rpartition("/")[2]
            # JaCoCo names the source file of a class only since version 0.8.2.
            usual_name = self._class_name.partition("$")[0] + ".java"
            self._enter_file(attributes.get("sourcefilename", usual_name))
        elif element == "sourcefile":
            self._enter_file(attributes["name"])
        elif element == "package":
            self._package = attributes["name"]
        elif element == "group":
            self._groups.append(attributes["name"])
        elif element == "sessioninfo":
            self.session_starts.append(_number(attributes["start"]) / 1000)

    def _enter_file(self, name: str) -> None:
        key = (*self._groups, self._package, name)
        if key not in self.files:
            self.files[key] = ReportedFile(self._package, name, group=self._groups[-1] if self._groups else "")
        self._file = self.files[key]


def _number(text: str) -> int:
    if not text.isdecimal():
        raise BugcastError(f"expected a whole number, got {text!r}")
    return int(text)
