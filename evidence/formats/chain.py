"""The hash that ties an event to the one before it, and the signed record of streams' heads."""

from datetime import UTC, datetime
from typing import Protocol

import msgspec

from evidence.formats.digests import sha256

CHECKPOINT_TYPE = "application/vnd.glitnir.checkpoint.v1+json"


class Entry(Protocol):
    @property
    def stream(self) -> str: ...
    @property
    def sequence(self) -> int: ...
    @property
    def topic(self) -> str: ...
    @property
    def agent(self) -> str: ...
    @property
    def at(self) -> datetime: ...
    @property
    def data(self) -> str: ...


class Checkpoint(msgspec.Struct, frozen=True):
    at: datetime
    heads: dict[str, tuple[int, str]]  # each stream's length, and the hash of its last event


def chain_hash(event: Entry, previous: str) -> str:
    at = event.at.astimezone(UTC).isoformat(timespec="microseconds")
    fields = [previous, event.stream, event.sequence, event.topic, event.agent, at, event.data]
    return sha256(msgspec.json.encode(fields))
