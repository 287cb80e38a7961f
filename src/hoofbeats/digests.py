"""Stable hashes: for keys, and for seeded choices that come out the same on every machine."""

import hashlib

import msgspec

_encode = msgspec.json.Encoder(order="deterministic").encode


def digest(*parts: object) -> bytes:
    return hashlib.sha256(_encode(parts)).digest()[:16]


def seeded_number(*parts: object) -> int:
    """A number below 2**63 that depends on the parts alone."""
    return int.from_bytes(digest(*parts)[:8]) >> 1
