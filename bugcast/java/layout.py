"""Telling tests, generated and vendored code by where they stand in a build."""

import re
from functools import lru_cache

# From the source root down, folders are package names, and `com/acme/test` or `vendor` may well be production code.
_SOURCE_ROOT = re.compile(r"(?:^|/)(?:src/main|java|javax|org|com|net|io|edu)/")
_KINDS = {
    "test code": re.compile(
        r"(?:^|/)(?:(?:[^/]*[-_.])?(?:tests?|testcases|itests?)|testsuite[^/]*|javatests|test-?(?:data|src|fixtures)"
        r"|src/(?:it|jmh|test[^/]*|[^/]*Test))/"
    ),
    "generated code": re.compile(r"(?:^|/)(?:generated(?:[-_][^/]*)?|gen|gen-java|src-gen)/"),
    "vendored code": re.compile(r"(?:^|/)(?:vendor|vendored|third[-_]?party|node_modules)/"),
}
_RESOURCE = re.compile(r"(?:^|/)src/main/resources/")


def not_production(path: str) -> str | None:
    """What the file is instead, if it is not production code."""
    folder, _, name = path.rpartition("/")
    return (
        "a package or module descriptor" if name in ("package-info.java", "module-info.java") else _kind(folder + "/")
    )


@lru_cache(maxsize=65536)
def _kind(folder: str) -> str | None:
    if _RESOURCE.search(folder):
        return "a resource"
    root = _SOURCE_ROOT.search(folder)
    above = folder[: root.start() + 1] if root else folder
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(above)), None)
