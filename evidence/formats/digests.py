"""Canonical bytes for a value, and the digests that name it."""

import hashlib
import hmac

import msgspec

# MessagePack, because it has a type that JSON lacks: see `values.py`.
canonical = msgspec.msgpack.Encoder(order="deterministic").encode
_canonical_json = msgspec.json.Encoder(order="deterministic").encode


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest(value: object) -> str:
    return sha256(canonical(value))


def fingerprint(key: bytes, value: object) -> bytes:
    """Tells values apart that may hold secrets. Without the key, no guess can be tested."""
    return hmac.digest(key, _canonical_json(value), "sha256")
