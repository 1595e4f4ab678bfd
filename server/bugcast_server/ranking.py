"""The workspace's ranking, from `bugcast rank` itself."""

import asyncio
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from bugcast_server.indexer import RUN_MODULE


async def ranking(places: Iterable[tuple[Path, Path]], top: int, uri_of: Callable[[Path], str]) -> dict[str, Any]:
    """`places` holds each folder to rank, with its project's root. Items are as in JSON, and have a `uri`."""
    items, notes = {}, []
    for folder, root in places:
        child = await asyncio.create_subprocess_exec(
            *(
                *RUN_MODULE,
                "bugcast",
                "rank",
                "--by",
                "method",
                "--format",
                "json",
                "--no-trivial",
                "--top",
                str(top),
                "--",
                folder,
            ),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        output, complaints = await child.communicate()
        if child.returncode:
            notes += [line.removeprefix("bugcast: ") for line in complaints.decode(errors="replace").splitlines()[-1:]]
            continue
        report = json.loads(output)
        notes += report["notes"]
        for item in report["items"]:
            uri = uri_of(root / item["path"])
            items[uri, item["start_line"], item["name"]] = item | {"uri": uri}
    return {"items": sorted(items.values(), key=lambda item: -item["risk_per_loc"])[:top], "notes": notes}
