"""Signed checkpoints. A chain shows an edit; only a signature shows a rewrite or a removal."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.db import transaction

from evidence.formats.chain import CHECKPOINT_TYPE, Checkpoint
from evidence.formats.dsse import Envelope, sign
from evidence.ledger.facts import DamagedFact, Facts
from evidence.ledger.journal import Journal, events_of
from evidence.ledger.keys import signing_key
from evidence.ledger.locks import locked
from evidence.ledger.models import Event
from evidence.ledger.topics import Agent, FactDigest, Message, message_of, topic

STREAM = "checkpoints"
# An event is stamped before it is committed, so each checkpoint looks this far behind the last.
_OVERLAP = timedelta(minutes=10)


@topic("checkpoint.signed", Agent.AUDITOR)
class CheckpointSigned(Message, frozen=True):
    receipt: FactDigest


def receipt_of(event: Event) -> Envelope:
    message = message_of(event)
    assert isinstance(message, CheckpointSigned)
    return Facts().load(message.receipt, Envelope)


def sign_checkpoint() -> int:
    """Covers the streams that have grown since the last one, and says how many those are."""
    with locked(STREAM):
        journal, last = Journal(STREAM), events_of(STREAM).last()
        events = Event.objects.exclude(stream=STREAM)
        signed: dict[str, tuple[int, str]] = {}
        if last:
            events = events.filter(at__gte=last.at - _OVERLAP)
            for each in events_of(STREAM).filter(at__gte=last.at - 2 * _OVERLAP):
                signed |= receipt_of(each).statement(Checkpoint).heads
        rows = events.order_by("sequence").values_list("stream", "sequence", "hash").iterator()
        heads = {stream: (sequence, digest) for stream, sequence, digest in rows}
        heads = {stream: head for stream, head in heads.items() if signed.get(stream) != head}
        if heads:
            envelope = sign(CHECKPOINT_TYPE, Checkpoint(journal.now, heads), signing_key())
            receipt = journal.facts.keep(envelope)
            journal.write(Agent.AUDITOR, CheckpointSigned(receipt))
            journal.close()
            transaction.on_commit(lambda: _anchor(receipt))
    return len(heads)


def _anchor(receipt: str) -> None:
    """Outside the database, so that the checkpoints cannot go with what they cover."""
    draft = settings.CHECKPOINT_ANCHOR.with_suffix(f".{receipt[:8]}")
    draft.write_text(receipt)
    draft.replace(settings.CHECKPOINT_ANCHOR)


def anchored() -> str:
    path = settings.CHECKPOINT_ANCHOR
    return str(path.read_text()) if path.exists() else ""


def check_checkpoints(anchor: str) -> Iterator[str]:
    if anchor and not events_of(STREAM).filter(data__contains=anchor).exists():
        yield "the last checkpoint that this install signed is not in the log"
    for event in events_of(STREAM).iterator():
        try:
            heads = receipt_of(event).statement(Checkpoint).heads
        except (DamagedFact, KeyError, ValueError, AssertionError):
            yield f"{event} cannot be read"
            continue
        for stream, (sequence, digest) in heads.items():
            if not Event.objects.filter(stream=stream, sequence=sequence, hash=digest).exists():
                yield f"{stream} #{sequence} was signed in a checkpoint, and is gone or rewritten"
