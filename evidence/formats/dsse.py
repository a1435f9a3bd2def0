"""Signed statements in DSSE envelopes, with Ed25519."""

import base64
import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from typing import TypeVar

import msgspec
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat, load_pem_public_key
from msgspec import Struct

from evidence.formats.errors import BadInput
from evidence.formats.language import gettext as _

T = TypeVar("T")


class Signature(Struct, frozen=True):
    keyid: str
    sig: bytes


class Envelope(Struct, frozen=True, rename="camel"):
    payload_type: str
    payload: bytes
    signatures: tuple[Signature, ...]

    def statement(self, shape: type[T]) -> T:
        return msgspec.json.decode(self.payload, type=shape)


def sign(payload_type: str, statement: Struct, key: Ed25519PrivateKey) -> Envelope:
    payload = msgspec.json.encode(statement)
    signature = Signature(key_id(key.public_key()), key.sign(_signed_bytes(payload_type, payload)))
    return Envelope(payload_type, payload, (signature,))


def key_id(key: Ed25519PublicKey) -> str:
    """The key's SSH fingerprint, which is what other DSSE verifiers expect."""
    blob = base64.b64decode(key.public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).split()[1])
    return "SHA256:" + base64.b64encode(hashlib.sha256(blob).digest()).decode().rstrip("=")


def is_signed_by(envelope: Envelope, keys: Sequence[Ed25519PublicKey]) -> bool:
    signed = _signed_bytes(envelope.payload_type, envelope.payload)
    for signature, key in product(envelope.signatures, keys):
        with suppress(InvalidSignature):
            key.verify(signature.sig, signed)
            return True
    return False


def read_public_keys(pem: str) -> list[Ed25519PublicKey]:
    blocks = re.findall(r"-----BEGIN PUBLIC KEY-----[^-]+-----END PUBLIC KEY-----", pem)
    with suppress(ValueError, UnsupportedAlgorithm):
        loaded = [load_pem_public_key(block.encode()) for block in blocks]
        if keys := [key for key in loaded if isinstance(key, Ed25519PublicKey)]:
            return keys
    fix = _("Give the output of `glitnir key export`.")
    raise BadInput("bad_key", _("There is no Ed25519 public key in PEM form here."), fix)


def _signed_bytes(payload_type: str, payload: bytes) -> bytes:
    kind = payload_type.encode()
    return b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)
