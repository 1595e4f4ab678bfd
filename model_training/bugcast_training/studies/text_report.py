"""A study's figures as tables, for a terminal and for the HTML report."""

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


def cell(record: Record, name: str) -> str:
    return f"{record[name]:.{2 if name.endswith('seconds') else 3}f}" if name in record else ""


def sections(records: Sequence[Record], means: Sequence[Record]) -> dict[str, list[Record]]:
    """The records under their titles: each data set, then the means if there are several."""
    found: dict[str, list[Record]] = {}
    for record in (*records, *(mean for mean in means if mean["datasets"] > 1)):
        where = record["dataset"] if "dataset" in record else f"Mean of {record['datasets']} data sets"
        protocol = f", protocol `{record['protocol']}`" if "protocol" in record else ""
        size = f" ({record['rows']:,} rows, {record['faulty']:,} faulty)" if "rows" in record else ""
        found.setdefault(where + protocol + size, []).append(record)
    return found


def print_study(titled: Mapping[str, Sequence[Record]], shown: Sequence[str], notes: Sequence[str]) -> None:
    screen = console()
    for title, records in titled.items():
        table = Table(box=None, header_style="dim", pad_edge=False, collapse_padding=True)
        table.add_column("model", no_wrap=True)
        for name in shown:
            table.add_column(HEADINGS[name].replace(" ", "\n", 1), justify="right", overflow="fold")
        for record in records:
            table.add_row(plain(record["model"]), *(cell(record, name) for name in shown))
        screen.print(plain(title, "bold"), table, "", sep="\n")
    for note in notes:
        screen.print(plain(note, "dim"))
