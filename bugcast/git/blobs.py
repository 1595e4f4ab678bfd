"""The names that git gives to content, worked out without asking git."""

import hashlib


def blob_name(content: bytes, hash_name: str) -> bytes:
    return _object_name(b"blob", content, hash_name)


def empty_tree_name(hash_name: str) -> bytes:
    return _object_name(b"tree", b"", hash_name)


def _object_name(kind: bytes, content: bytes, hash_name: str) -> bytes:
    stored = b"%s %d\0%s" % (kind, len(content), content)
    return hashlib.new(hash_name, stored, usedforsecurity=False).hexdigest().encode()
