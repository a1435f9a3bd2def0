"""Joins the evidence to what the specialists and the profile need. Silence is a hold."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

from evidence.formats.catalog import EARLIEST
from evidence.formats.change import Change
from evidence.formats.digests import digest
from evidence.formats.observations import Measurement
from evidence.ontology.context import Context
from evidence.sources.bundle import Bundle, Item
from evidence.sources.needs import Need
from governance.judgment.case import Assessment
from governance.judgment.reasons import Ground
from governance.judgment.specialists import capacity, cost, health, resilience
from governance.judgment.specialists.inquiry import Inquiry

Status: TypeAlias = Literal[
    "good",
    "unverified",
    "stale",
    "wrong_target",
    "mixed_release",
    "failed",
    "truncated",
    "conflicting",
    "no_data",
    "unavailable",
]
_ABOUT_SOMETHING_ELSE = ("wrong_target", "mixed_release")
# Faults that hold a review even if nothing asked for the item: its sender meant it to count.
_ALWAYS_HOLDING = (*_ABOUT_SOMETHING_ELSE, "failed", "truncated")

# The items by kind and name, and again by kind and None.
Shelf: TypeAlias = dict[tuple[str, str | None], list[tuple[Item, Status]]]


class Joined(NamedTuple):
    assessments: list[Assessment]
    grounds: list[Ground]


def inquiries(change: Change, context: Context) -> list[Inquiry]:
    if not change.does_anything():
        return []
    specialists = (cost, capacity, resilience, health)
    return [inquiry for each in specialists for inquiry in each.inquiries(change, context)]


def needs(change: Change, context: Context) -> list[Need]:
    asked = [each.need for each in inquiries(change, context) if each.need]
    return asked + _required(change, context)


def _required(change: Change, context: Context) -> list[Need]:
    required = (
        context.intent.required if change.does_anything() or change.format == "readiness" else []
    )
    return [
        Need(each.kind, each.name and each.name.lower(), context.target or "") for each in required
    ]


def status_of(item: Item, context: Context, now: datetime) -> Status:
    if item.arrival == "pinned":
        return "stale" if item.is_stale(now) else "good"
    affected = context.graph.affected if context.graph else []
    # A scan or an estimate is of the change itself; the rest may be of any affected entity.
    is_ours = item.subject == context.target or (
        item.kind not in ("scan", "cost") and item.subject in affected
    )
    if not is_ours or item.environment != context.environment:
        return "wrong_target"
    if item.context and item.context != digest(context):
        return "mixed_release"
    if item.fault:
        return item.fault
    return "stale" if item.is_stale(now) else "good" if item.verified else "unverified"


def join(change: Change, context: Context, evidence: Bundle, now: datetime) -> Joined:
    shelf: Shelf = defaultdict(list)
    for item in evidence.items:
        if item.arrival != "pinned":
            for name in (item.name, None):
                shelf[item.kind, name].append((item, status_of(item, context, now)))
    is_late = evidence.deadline is not None and now >= evidence.deadline
    joined = Joined([], list(_faults(shelf)))
    for required in _required(change, context):
        joined.grounds.extend(_answer(required, shelf, now, is_late).grounds)
    for need, conclude in inquiries(change, context):
        answer = _answer(need, shelf, now, is_late) if need else _Answer(None, [], [])
        joined.grounds.extend(answer.grounds if need and need.holds else [])
        # Hearsay can lower a verdict and never raise it.
        trusted = conclude(answer.item.content if answer.item else None)
        alarms = (conclude(each.content) for each in answer.hearsay)
        broken = [each for each in (trusted, *alarms) if each.standing == "broken"]
        joined.assessments.append(min(broken, key=lambda each: each.margin or 0, default=trusted))
    return Joined(joined.assessments, sorted(set(joined.grounds)))


class _Answer(NamedTuple):
    item: Item | None
    hearsay: list[Item]
    grounds: list[Ground]


def _answer(need: Need, shelf: Shelf, now: datetime, is_late: bool) -> _Answer:
    offered = [
        (item, _status_for(need, item, status, now))
        for item, status in shelf.get((need.kind, need.name), ())
        if (item.arrival == "polled") == bool(need.probe)
        and (item.subject == need.subject or status == "wrong_target")
    ]
    if need.kind in ("drill", "measurement"):  # a newer one replaces an older, even if it is bad
        ours = (
            item
            for item, status in offered
            if item.verified and status not in _ABOUT_SOMETHING_ELSE
        )
        newest = max(map(_time_of, ours), default=EARLIEST)
        offered = [(item, status) for item, status in offered if _time_of(item) >= newest]
    good = [item for item, status in offered if status == "good"]
    hearsay = [item for item, status in offered if status == "unverified"]
    if need.kind not in ("scan", "document") and len({item.digest for item in good}) > 1:
        return _Answer(None, hearsay + good, [("evidence_conflicting", need.label)])
    if good:
        return _Answer(good[0], hearsay, [])
    silence = "evidence_late" if is_late else "evidence_missing"
    grounds = [
        ground for item, status in offered for ground in _why_not(item, status, now, silence)
    ]
    asked = f" ({need.probe.source})" if need.probe else ""
    return _Answer(None, hearsay, grounds or [(silence, need.label + asked)])


def _status_for(need: Need, item: Item, status: Status, now: datetime) -> Status:
    if status not in ("good", "unverified"):
        return status
    if need.max_age and item.observed_at and now >= item.observed_at + need.max_age:
        return "stale"
    least, most = need.plausible
    if isinstance(item.content, Measurement) and not least <= item.content.value <= most:
        return "failed"
    return status


def _why_not(item: Item, status: Status, now: datetime, silence: str) -> Iterator[Ground]:
    origin = f"{item.source}: {item.detail}" if item.detail else item.source
    about = f"{item.kind} {item.name} ({origin})"
    if item.arrival == "polled" and item.is_stale(now):
        yield "evidence_stale", about
    if status == "unavailable":
        yield "provider_unavailable", origin
    elif status != "no_data":
        yield f"evidence_{status}", about
    elif not item.is_stale(now):
        yield silence, about


def _faults(shelf: Shelf) -> Iterator[Ground]:
    for (_, name), items in shelf.items():
        for item, status in items if name else ():
            is_holding = item.arrival == "pushed" and status in _ALWAYS_HOLDING
            if is_holding and not any(_makes_good(*other, item, status) for other in items):
                yield f"evidence_{status}", f"{item.kind} {item.name} ({item.source})"


def _makes_good(item: Item, status: Status, faulty: Item, fault: Status) -> bool:
    if status != "good" and (status != "unverified" or item.source != faulty.source):
        return False
    if fault in _ABOUT_SOMETHING_ELSE:
        return True
    # A failure may be of another folder, or newer. Only the items' own times can say otherwise.
    return item.is_dated and faulty.is_dated and _time_of(item) > _time_of(faulty)


def _time_of(item: Item) -> datetime:
    return item.observed_at or EARLIEST
