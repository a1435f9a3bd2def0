"""Checks the ledger against itself. Each function yields one sentence for each mismatch."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

import msgspec

from evidence.formats.chain import chain_hash
from evidence.formats.dsse import Envelope, is_signed_by
from evidence.ledger.facts import DamagedFact, unpack
from evidence.ledger.keys import public_keys
from evidence.ledger.models import Event, Fact
from evidence.ledger.topics import TOPICS, facts_named, message_of


def check_chains() -> Iterator[str]:
    events = Event.objects.order_by("stream", "sequence").iterator()
    for __, stream in groupby(events, attrgetter("stream")):
        previous, sequence = "", 0
        named: dict[str, Event] = {}
        for event in stream:
            if event.sequence != sequence + 1:
                yield f"{event.stream} #{sequence + 1} is missing"
            elif event.hash != chain_hash(event, previous):
                yield f"{event} has been altered"
            elif event.topic not in TOPICS or event.agent != TOPICS[event.topic].writer:
                yield f"{event} was written by {event.agent}, who does not own the topic"
            else:
                named |= dict.fromkeys(_facts_named(event), event)
            previous, sequence = event.hash, event.sequence
        stored = Fact.objects.only("pk").in_bulk(named)
        for digest in named.keys() - stored.keys():
            yield f"{named[digest]} points at fact {digest}, which is missing"


def check_facts() -> Iterator[str]:
    keys = public_keys()
    for fact in Fact.objects.iterator(chunk_size=50):
        try:
            content = unpack(fact.digest, fact.body)
        except DamagedFact as damage:
            yield str(damage)
            continue
        if fact.kind == Envelope.__name__:
            envelope = msgspec.msgpack.decode(content, type=Envelope)
            if not is_signed_by(envelope, keys):
                yield f"receipt {fact.digest} was not signed with this install's key"


def _facts_named(event: Event) -> list[str]:
    try:
        return facts_named(message_of(event))
    except msgspec.DecodeError:
        return []  # the stream's own check reports what it cannot read
