"""JSON: the items of `rank`, one for each file, and what only a change has."""

from dataclasses import asdict
from typing import Any

from bugcast.reports.data import write_json
from bugcast.support.text import rounded
from bugcast_hooks.review import ChangedMethod, File, Review


def write(review: Review) -> None:
    first = review.read_first
    write_json(
        (_file(file) | {"read_first": number < first} for number, file in enumerate(review.files)),
        review.gaps,
        base=review.base,
        history=not review.gaps.no_history,
        change=review.odds and asdict(review.odds) | {"chance": round(review.odds.chance, 4)},
        gate=review.fail_on and {"fail_on": review.fail_on, "failed": bool(review.failures)},
        newly_silenced=list(map(asdict, review.silenced)),
        missing=list(map(asdict, review.companions)),
    )


def _file(file: File) -> dict[str, Any]:
    methods = list(map(_method, file.methods))
    return file.item.record() | {"note": file.note, "past_fixes": list(map(asdict, file.fixes)), "methods": methods}


def _method(method: ChangedMethod) -> dict[str, Any]:
    return method.item.record() | {
        "verdict": method.verdict,
        "risk_before": rounded(method.before.risk),
        "band_before": None if method.verdict == "new" else method.before.band,
        "past_fixes": list(map(asdict, method.fixes)),
        "fails": method.fails,
    }
