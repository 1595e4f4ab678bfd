"""A review as JSON."""

from bugcast.reports.data import write_json
from bugcast.results.review import Review


def write(review: Review) -> None:
    write_json(review.to_dict())
