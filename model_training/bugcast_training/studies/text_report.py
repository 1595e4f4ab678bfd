"""Lay a study's figures out as tables, and print them. The HTML report uses the same layout."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.table import Table

from bugcast.reports.terminal import console, plain

Record = Mapping[str, Any]

HEADINGS = {
    "f1": "F1",
    "weighted_f1": "weighted F1",
    "mcc": "MCC",
    "auc": "AUC",
    "p_auc": "p (AUC)",
    "accuracy": "accuracy",
    "precision": "precision",
    "recall": "recall",
    "pofb20": "PofB20",
    "pofb20_per_line": "PofB20 per line",
    "train_seconds": "train s",
    "test_seconds": "test s",
}


def cell_text(record: Record, measure: str) -> str:
    """Format one figure. The cell is empty if the record lacks it, as a baseline lacks a training time."""
    if measure not in record:
        return ""
    decimals = 2 if measure.endswith("seconds") else 3
    return f"{record[measure]:.{decimals}f}"


def sections_by_title(records: Sequence[Record], means: Sequence[Record]) -> dict[str, list[Record]]:
    """Put the records under their titles: first each data set, and then the means if there are several data sets."""
    sections: dict[str, list[Record]] = {}
    for record in records:
        size = f"({record['rows']:,} rows, {record['faulty']:,} faulty)"
        title = f"{record['dataset']}{_protocol_suffix(record)} {size}"
        sections.setdefault(title, []).append(record)
    for mean in means:
        if mean["datasets"] > 1:
            title = f"Mean of {mean['datasets']} data sets{_protocol_suffix(mean)}"
            sections.setdefault(title, []).append(mean)
    return sections


def _protocol_suffix(record: Record) -> str:
    return f", protocol `{record['protocol']}`" if "protocol" in record else ""


def print_study(sections: Mapping[str, Sequence[Record]], shown_measures: Sequence[str], notes: Sequence[str]) -> None:
    screen = console()
    for title, records in sections.items():
        screen.print(plain(title, "bold"), _table(records, shown_measures), "", sep="\n")
    for note in notes:
        screen.print(plain(note, "dim"))


def _table(records: Sequence[Record], shown_measures: Sequence[str]) -> Table:
    table = Table(box=None, header_style="dim", pad_edge=False, collapse_padding=True)
    table.add_column("model", no_wrap=True)
    for measure in shown_measures:
        heading_on_two_lines = HEADINGS[measure].replace(" ", "\n", 1)
        table.add_column(heading_on_two_lines, justify="right", overflow="fold")
    for record in records:
        table.add_row(plain(record["model"]), *(cell_text(record, measure) for measure in shown_measures))
    return table
