"""Adding what a view knows to a page's files and methods: modules, owners, coverage and changes."""

from bugcast.api.grouping import group_namer
from bugcast.api.listing import Weights
from bugcast.api.viewing import View
from bugcast.project.modules import Modules
from bugcast.project.untested import Untested
from bugcast.reports import phrases
from bugcast.reports.page_code import Code, CodeTable
from bugcast.results.ranking import ByGroup
from bugcast.results.views import ItemSince
from bugcast.review.since import Changes
from bugcast.support.text import printable


def code_of_view(view: View, with_owners: bool, explains_trivial: bool) -> Code:
    table = CodeTable(view.scores, explains_trivial)
    levels: list[ByGroup] = ["module", "owner"] if with_owners else ["module"]
    for level in levels:
        table.add_groups(level, group_namer(view, level, view.modules))
    if view.untested:
        _add_coverage(table, view, view.untested)
    if view.changes:
        _add_changes(table, view, view.changes)
        _add_removed_files(table, view, view.changes, ["package", *levels])
    return table.code()


def _add_coverage(table: CodeTable, view: View, untested: Untested) -> None:
    """With `since`, the figure is that of the changed code alone, as in the order."""
    table.add_figure("untested", Weights(view, "untested").risk)
    table.add_sentences(
        "coverage",
        of_files=(phrases.what_no_test_ran(untested.of_file(index)) for index in table.file_indexes),
        of_methods=(phrases.what_no_test_ran(untested.of_row(row)) for row in table.method_rows),
    )


def _add_changes(table: CodeTable, view: View, changes: Changes) -> None:
    """Only code that has changed has a sentence on its change. An unchanged method has no earlier risk."""

    def sentences_on(since: ItemSince | None) -> list[str]:
        return [phrases.what_it_was(since)] if since else []

    of_methods = [changes.methods.get(row) for row in table.method_rows]
    table.add_figure("changed", Weights(view, "total").risk)
    table.add_figure("changed_loc", changes.loc)
    table.add_sentences(
        "change",
        of_files=(sentences_on(changes.files.get(index)) for index in table.file_indexes),
        of_methods=map(sentences_on, of_methods),
    )
    table.files["before"] = [changes.of_group([index], removed=[]).risk_before for index in table.file_indexes]
    table.methods["before"] = [since.risk_before if since else None for since in of_methods]


def _add_removed_files(table: CodeTable, view: View, changes: Changes, levels: list[ByGroup]) -> None:
    """A file that is gone still counts towards the earlier risk of the groups that it was in."""
    earlier_modules = Modules.among(changes.earlier.committed.tree)
    namers = {level: group_namer(view, level, earlier_modules) for level in levels}
    for removed in changes.removed:
        table.add_file(
            {
                "path": printable(removed.file.path),
                "before": removed.risk_before,
                "change": table.indexes_of(["removed"] if removed.is_deleted else []),
                **{level: printable(name_of(removed.file)) for level, name_of in namers.items()},
            }
        )
