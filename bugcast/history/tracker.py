"""The keys of bugs, from the CSV export of JIRA, GitLab, GitHub, Redmine or another tracker."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from bugcast.support.errors import BugcastError
from bugcast.support.tabular import Record, Sheet, read_sheet

# These are plain names. Where an export has several of them, the first in the list is used.
_KEY_COLUMNS = (
    "issuekey",
    # JIRA writes its header in the user's language.
    *("问题关键字", "事务密钥", "課題キー", "이슈키", "vorgangsschlüssel", "clédeticket", "clavedeincidencia"),
    *("chavedaitem", "chavedoitem", "ключпроблемы", "ключзадачи"),
    # GitLab's `IID` is the number that commits cite. Its `ID` is that number only where there is no `IID`.
    *("key", "bugid", "iid", "number", "issue", "issueid", "id"),
)
_TYPE_COLUMNS = (
    "issuetype",
    *(
        "问题类型",
        "事务类型",
        "課題タイプ",
        "이슈유형",
        "vorgangstyp",
        "typedeticket",
        "tipodeincidencia",
        "tipodeitem",
    ),
    *("типзадачи", "типпроблемы", "типзапроса"),
    # Redmine calls an issue's type its tracker. It may also have a custom field named `Type`.
    *("tracker", "跟踪", "トラッカー", "трекер"),
    *("type", "workitemtype", "worktype", "类型", "유형", "typ", "tipo", "тип"),
)
_LABEL_COLUMNS = ("labels", "label")
_REDMINE_KEY_COLUMN = "#"

_BUG_TYPE = re.compile(r"(?<!de)bug|defect")
_BUG_LABEL = re.compile(r"\b(?:bug|bugs|bugfix|defect)\b")
_NOT_A_BUG = re.compile(r"\b(?:not|non|no)\W+(?:a\W+)?(?:bug|defect)")
_TRANSLATED_BUG_NAMES = {
    *("缺陷", "故障", "错误", "錯誤", "バグ", "不具合", "障害", "버그", "결함", "fehler", "bogue", "anomalie"),
    *("error", "errores", "defeito", "erro", "ошибка", "баг", "дефект"),  # noqa: RUF001
}
# GitLab and GitHub give these types to issues of any kind, so the labels must tell.
_UNTELLING_TYPES = {"", "issue", "incident", "ticket"}

# A spreadsheet may save the number 12 as 12.0 or 12,00.
_KEY = re.compile(r"(?P<key>[A-Z][A-Z0-9_]+-\d+)|#?(?P<number>\d+)(?:[.,]0+)?")
_ISSUE_URL = re.compile(r"https?://(?P<project>\S+?)(?:/-)?/(?:issues|work_items|pull)/(?P<number>\d+)/?")
# With `re.ASCII`, a number ends where Chinese or Japanese text begins, though no space comes between them.
_MENTION = re.compile(
    r"(?:#|\bGH-|/ISSUES/|/WORK_ITEMS/|\bID=|\b(?:BUG|BZ|ISSUE)[ :]*)(?P<number>\d+)\b"
    r"|(?<![A-Z0-9])(?P<key>[A-Z][A-Z0-9_]+-\d+)",
    re.ASCII,
)


@dataclass(frozen=True)
class _Issue:
    """One row of an export. All but the key are in lower case, and empty if the export lacks their column."""

    line: int
    key: str  # This is as written, and may be a URL.
    type: str
    labels: list[str]

    @property
    def is_bug(self) -> bool:
        if self.type not in _UNTELLING_TYPES:
            return _names_bug(self.type, _BUG_TYPE)
        # JIRA gives every issue a real type. Its labels are free text, which says nothing of that type.
        is_from_jira = bool(re.match(r"\w+-\d", self.key))
        return not is_from_jira and any(_names_bug(label, _BUG_LABEL) for label in self.labels)


def mentioned_keys(message: str) -> set[str]:
    """Return the keys (`PROJ-12`) and issue numbers (`12`) that a commit message mentions."""
    text = unicodedata.normalize("NFKC", message).upper()
    return {mention["number"] or mention["key"] for mention in _MENTION.finditer(text)}


def read_bug_keys(path: Path) -> frozenset[str]:
    """Read the keys (`PROJ-12`) and numbers (`12`) of the bugs in an export.

    If the export has no column for the type, and no label marks a bug, then it is taken to list only bugs.
    """
    sheet = read_sheet(path, _is_header)
    issues = _read_issues(path, sheet)
    if not issues:
        raise BugcastError(f"{path}: no row has a key")
    bugs = [issue for issue in issues if issue.is_bug]
    if not bugs and sheet.column(_TYPE_COLUMNS) is not None:
        types = ", ".join(sorted({repr(issue.type[:40]) for issue in issues})[:5])
        raise BugcastError(
            f"{path}: no row has the type Bug or Defect, or a label such as 'bug' (its types include {types});"
            " if every row is a bug, keep only the column of keys"
        )
    bugs = bugs or issues
    _check_one_project(path, bugs)
    return frozenset(_plain_key(path, bug) for bug in bugs)


def _is_header(names: list[str]) -> bool:
    if any(name in _KEY_COLUMNS for name in names):
        return True
    if "url" in names and "title" in names:  # This is a view of a GitHub project.
        return True
    # The plain name of Redmine's `#` is empty. Alone it proves little, as a column that counts rows has it too.
    return "" in names and any(name in _TYPE_COLUMNS for name in names)


def _read_issues(path: Path, sheet: Sheet) -> list[_Issue]:
    """Return the rows that have a key."""
    key_column = _key_column(sheet)
    if key_column is None:
        if sheet.header or not _is_list_of_keys(sheet.rows):
            raise BugcastError(f"{path}: {_why_no_keys(sheet)}")
        return [_Issue(row.line, "".join(row.cells), type="", labels=[]) for row in sheet.rows]
    type_column = sheet.column(_TYPE_COLUMNS)
    label_column = sheet.column(_LABEL_COLUMNS)
    issues = []
    for row in sheet.rows:
        issue_type = "" if type_column is None else row.cell(type_column).lower().rstrip(".")
        labels = [] if label_column is None else re.split("[,;]", row.cell(label_column).lower())
        if row.cell(key_column):
            issues.append(_Issue(row.line, row.cell(key_column), issue_type, labels))
    return issues


def _key_column(sheet: Sheet) -> int | None:
    named_column = sheet.column(_KEY_COLUMNS)
    if named_column is not None:
        return named_column
    if _REDMINE_KEY_COLUMN in sheet.header:
        return sheet.header.index(_REDMINE_KEY_COLUMN)
    return sheet.column(["url"])


def _is_list_of_keys(records: list[Record]) -> bool:
    """Tell whether there are records, and each holds one key and nothing else."""
    for record in records:
        filled_cells = [cell for cell in record.cells if cell]
        if len(filled_cells) != 1 or not _KEY.fullmatch(filled_cells[0].upper()):
            return False
    return bool(records)


def _why_no_keys(sheet: Sheet) -> str:
    if sheet.rows and "\N{REPLACEMENT CHARACTER}" in "".join(sheet.rows[0].cells):
        return "its header is not UTF-8 text; export or save it as UTF-8"
    return (
        "found no column named 'Issue key', 'Key', 'Number' or 'ID', no '#' with 'Tracker', no 'URL' with 'Title',"
        " and no plain list of keys; name the column of keys 'Key', and any column of types 'Type'"
    )


def _names_bug(name: str, english: re.Pattern[str]) -> bool:
    """Tell whether a type or a label, such as `type::bug` or `kind/bug`, is that of a bug."""
    if english.search(name):
        return not _NOT_A_BUG.search(name)
    return any(part.strip() in _TRANSLATED_BUG_NAMES for part in re.split("[:/]", name))


def _check_one_project(path: Path, bugs: list[_Issue]) -> None:
    """Refuse URLs of several repositories, as a commit's `#12` would then match another repository's bug."""
    urls = [_ISSUE_URL.fullmatch(bug.key) for bug in bugs]
    projects = sorted({url["project"].lower() for url in urls if url})
    if len(projects) > 1:
        raise BugcastError(
            f"{path}: it has bugs of both {projects[0]} and {projects[1]}; export only this repository's issues"
        )


def _plain_key(path: Path, issue: _Issue) -> str:
    if url := _ISSUE_URL.fullmatch(issue.key):
        return url["number"]
    if key := _KEY.fullmatch(issue.key.upper()):
        return key["key"] or str(int(key["number"]))
    raise BugcastError(f"{path}: line {issue.line}: {issue.key[:40]!r} is not a key such as PROJ-12 or 12")
