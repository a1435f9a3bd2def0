"""Keeps what providers say. Polling writes here, and never to the log."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import cast

import msgspec
from django.db.models import F
from django.utils import timezone

from evidence.formats.digests import digest
from evidence.formats.observations import Fault, Measurement
from evidence.sources.bundle import Item
from evidence.sources.models import Reading
from evidence.sources.needs import Need, Probe

_LONGEST_PAUSE = timedelta(minutes=5)


def readings_of(probes: Sequence[Probe]) -> dict[str, Reading]:
    """A row for each, made if this is the first time that anyone asks."""
    by_key = {probe.key: probe for probe in probes}
    readings = Reading.objects.in_bulk(by_key)
    new = [
        Reading(key=key, probe=msgspec.to_builtins(by_key[key]))
        for key in sorted(by_key.keys() - readings.keys())
    ]
    Reading.objects.bulk_create(new, ignore_conflicts=True)
    return readings | {each.key: each for each in new}


def gist(reading: Reading, now: datetime) -> str:
    """What a review could notice of the reading. While it stays the same, none is woken."""
    max_age = msgspec.convert(reading.probe, Probe).max_age
    if reading.observed_at and now < reading.observed_at + max_age:
        return digest(reading.value)
    return digest([reading.value, reading.fault, reading.detail])


def as_item(
    reading: Reading, need: Need, probe: Probe, environment: str, now: datetime
) -> Item | None:
    if reading.observed_at is None and not reading.fault:
        return None
    expires_at = reading.observed_at + probe.max_age if reading.observed_at else None
    # One failed poll holds nothing while the last answer is still good.
    is_good = expires_at is not None and now < expires_at
    content = None if reading.value is None else Measurement(reading.value)
    return Item(
        lane="state",
        kind=need.kind,
        name=need.name or "",
        source=probe.source,
        subject=need.subject,
        environment=environment,
        digest=digest(content),
        observed_at=reading.observed_at,
        expires_at=expires_at,
        arrival="polled",
        verified=True,
        content=content,
        fault=None if is_good else cast(Fault, reading.fault) or None,
        detail="" if is_good else reading.detail,
    )


def take_reading(key: str, attempts: int) -> tuple[Reading, datetime | None]:
    """Ask the provider. Gives the reading, and when to ask next unless attempts have run out."""
    from evidence.sources.providers import NoAnswer, ask  # only a worker needs an HTTP client

    row = Reading.objects.filter(pk=key)
    probe = msgspec.convert(row.get().probe, Probe)
    asked_at = timezone.now()
    try:
        row.update(value=ask(probe), observed_at=asked_at, failures=0, fault="", detail="")
    except NoAnswer as silence:
        row.update(failures=F("failures") + 1, fault=silence.fault, detail=silence.detail)
    reading = row.get()
    if not reading.failures:
        return reading, asked_at + probe.max_age / 2
    pause = min(timedelta(seconds=2 ** min(reading.failures - 1, 10)), _LONGEST_PAUSE)
    return reading, timezone.now() + pause if reading.failures < attempts else None
