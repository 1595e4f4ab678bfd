"""A disposable store of computed facts.

Each key names the content that its value was computed from (a blob, a commit), so a value is never out of date and
processes need no more than SQLite's own locking to share the file. Any failure costs only the time to compute again.
"""

import sqlite3
import zlib
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Self

# Raise it when the meaning or layout of any cached value changes.
VERSION = 3

_SCHEMA = "CREATE TABLE IF NOT EXISTS facts (kind TEXT, key BLOB, checksum INTEGER, value BLOB, UNIQUE (kind, key))"
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Cache:
    """With no folder, or one that cannot be written, nothing outlasts the run, and `problem` says why."""

    def __init__(self, folder: Path | None) -> None:
        self.path = folder / f"cache-{VERSION}.sqlite" if folder else None
        self.problem = ""
        self._database: sqlite3.Connection | None = None
        self._may_rebuild = True
        self._open()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def get(self, kind: str, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        found, remaining = {}, iter(keys)
        try:
            while self._database and (batch := list(islice(remaining, 500))):
                query = (
                    f"SELECT key, checksum, value FROM facts WHERE kind = ? AND key IN ({','.join('?' * len(batch))})"
                )
                for key, checksum, value in self._database.execute(query, [kind, *batch]):
                    if isinstance(value, bytes) and zlib.crc32(value) == checksum:
                        found[key] = value
        except sqlite3.Error as error:
            self._fail(error)
        return found

    def put(self, kind: str, values: Mapping[bytes, bytes]) -> None:
        rows = [(kind, key, zlib.crc32(value), value) for key, value in values.items()]
        self._write("INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?)", rows)

    def has(self, kind: str) -> bool:
        return bool(self._keys(kind, 1))

    def keep_newest(self, kind: str, most: int) -> None:
        newest = "SELECT rowid FROM facts WHERE kind = ?1 ORDER BY +rowid DESC LIMIT ?2"
        self._write(f"DELETE FROM facts WHERE kind = ?1 AND rowid NOT IN ({newest})", [(kind, most)])

    def trim(self, kind: str, in_use: Collection[bytes]) -> None:
        """Drop what is not in use, once there is far more of it than a few branches account for."""
        stored = self._keys(kind)
        if len(stored) > 5 * len(in_use) + 10_000:
            self._write("DELETE FROM facts WHERE kind = ? AND key = ?", [(kind, key) for key in stored - set(in_use)])

    def _keys(self, kind: str, most: int = -1) -> set[bytes]:
        try:
            if self._database:
                rows = self._database.execute("SELECT key FROM facts WHERE kind = ? LIMIT ?", [kind, most])
                return {key for (key,) in rows}
        except sqlite3.Error as error:
            self._fail(error)
        return set()

    def _write(self, statement: str, rows: Collection[tuple[object, ...]]) -> None:
        try:
            if self._database and rows:
                with self._database:
                    self._database.executemany(statement, rows)
        except sqlite3.Error as error:
            self._fail(error)

    def _open(self) -> None:
        try:
            if self.path:
                self.path.parent.mkdir(exist_ok=True)
            self._connect(self.path or ":memory:")
        except (OSError, sqlite3.Error) as error:
            self._fail(error)

    def _connect(self, place: Path | str) -> None:
        self._database = sqlite3.connect(place, timeout=20, isolation_level="IMMEDIATE")
        # This switch does not wait for another process that is making it too, and needs making only once.
        with suppress(sqlite3.OperationalError):
            self._database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        self._database.execute(_SCHEMA)

    def _fail(self, error: OSError | sqlite3.Error) -> None:
        self.close()
        if self.path and self._may_rebuild and getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
            self._may_rebuild = False
            for suffix in ("", "-wal", "-shm"):
                with suppress(OSError):
                    Path(f"{self.path}{suffix}").unlink()
            self._open()
        else:
            self.problem = getattr(error, "strerror", "") or str(error)
            self._connect(":memory:")
