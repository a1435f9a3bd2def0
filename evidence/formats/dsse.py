"""Signed statements in DSSE envelopes, with Ed25519."""

from typing import TypeVar

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Struct

from evidence.formats.digests import sha256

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
    key_id = sha256(key.public_key().public_bytes_raw())
    signature = Signature(key_id, key.sign(_signed_bytes(payload_type, payload)))
    return Envelope(payload_type, payload, (signature,))


def is_signed_by(envelope: Envelope, key: Ed25519PublicKey) -> bool:
    for signature in envelope.signatures:
        try:
            key.verify(signature.sig, _signed_bytes(envelope.payload_type, envelope.payload))
        except InvalidSignature:
            continue
        return True
    return False


def _signed_bytes(payload_type: str, payload: bytes) -> bytes:
    kind = payload_type.encode()
    return b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)
