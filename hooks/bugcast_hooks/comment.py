"""The pull request comment, which is updated in place."""

import json
import os
from http import HTTPStatus
from http.client import HTTPException
from itertools import count
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

_MARKER = "<!-- bugcast report -->\n"
_PAGE = 100


class _RateLimitError(Exception):
    pass


def post_comment(number: int, text: str, only_update: bool) -> str:
    """Return what kept the comment from being posted, or "" if nothing did."""
    issues = f"repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    body = {"body": _MARKER + text}
    try:
        if earlier := _own_comment(f"{issues}/{number}/comments"):
            _call("PATCH", f"{issues}/comments/{earlier}", body)
        elif not only_update:
            _call("POST", f"{issues}/{number}/comments", body)
    except _RateLimitError:
        return "the token has reached GitHub's rate limit, so run the job again later"
    except HTTPError as error:
        if error.code == HTTPStatus.UNAUTHORIZED:
            return "the token is missing, wrong or expired"
        if error.code in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
            return "the token is read-only, as a fork's is, or lacks `pull-requests: write`"
        return f"the API answered {error.code}"
    except (OSError, HTTPException, ValueError) as error:
        return f"the API could not be reached ({type(error).__name__})"
    return ""


def _own_comment(comments: str) -> int | None:
    """Anyone can paste the marker, so the author must be this token's too."""
    try:
        login = _call("GET", "user")["login"]
    except HTTPError:
        login = None  # A workflow's or an app's token has no user.
    for page in count(1):
        listed = _call("GET", f"{comments}?per_page={_PAGE}&page={page}")
        for comment in listed:
            author = comment.get("user") or {}
            is_ours = author.get("login") == login if login else author.get("type") == "Bot"
            if is_ours and (comment.get("body") or "").startswith(_MARKER.strip()):
                return int(comment["id"])
        if len(listed) < _PAGE:
            break
    return None


def _call(method: str, path: str, body: object = None) -> Any:
    headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json", "User-Agent": "bugcast"}
    data = json.dumps(body).encode() if body else None
    request = Request(f"{os.environ['GITHUB_API_URL']}/{path}", data, headers, method=method)
    request.add_unredirected_header("Authorization", f"Bearer {os.environ.get('INPUT_TOKEN', '')}")
    try:
        with urlopen(request, timeout=30) as response:
            return json.load(response)
    except HTTPError as error:
        if _is_rate_limit(error):
            raise _RateLimitError from None
        raise


def _is_rate_limit(error: HTTPError) -> bool:
    """GitHub answers 403 both for a rate limit and for a missing permission. A secondary limit may have no header."""
    if error.code != HTTPStatus.FORBIDDEN:
        return error.code == HTTPStatus.TOO_MANY_REQUESTS
    if error.headers["x-ratelimit-remaining"] == "0" or "retry-after" in error.headers:
        return True
    return b"rate limit" in error.read().lower()
