"""When change windows are open. A freeze wins, and with none declared every moment is open."""

from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, date, datetime, timedelta
from typing import get_args
from zoneinfo import ZoneInfo

from evidence.formats.catalog import LATEST, period_of
from evidence.formats.intent import Day, Window

# By subject, then by name. Each subject that has open windows must be inside one of its own.
Windows = Mapping[str, Mapping[str, Window]]
Span = tuple[datetime, datetime]

_MOST_JUMPS = 500


def next_opening(windows: Windows, now: datetime) -> datetime | None:
    """`now` itself while a change may go ahead; None if no such moment is in sight."""
    moment = now
    for _ in range(_MOST_JUMPS):
        ready = max(
            (_wait_for(named.values(), moment) for named in windows.values()), default=moment
        )
        if ready in (moment, LATEST):
            return moment if ready == moment else None
        moment = ready
    return None


def _wait_for(windows: Collection[Window], moment: datetime) -> datetime:
    """A moment before which one subject's windows surely stay shut."""
    current = [each for each in windows if period_of(each)[0] <= moment < period_of(each)[1]]
    freezes = (span for each in current if each.type == "freeze" for span in _spans(each, moment))
    thaw = max((end for start, end in freezes if start <= moment), default=moment)
    opens = [each for each in current if each.type == "open"]
    starts = [start for each in opens for start, _ in _spans(each, moment)]
    turns = [edge for each in windows for edge in period_of(each) if edge > moment]
    return max(thaw, min([*starts, *turns, LATEST]) if opens else moment)


def next_edge(windows: Windows, now: datetime) -> datetime | None:
    every = [each for named in windows.values() for each in named.values()]
    spans = (span for each in every for span in (period_of(each), *_spans(each, now)))
    return min((edge for span in spans for edge in span if now < edge < LATEST), default=None)


def next_closing(windows: Windows, now: datetime, latest: datetime) -> datetime:
    """The first moment at which the windows are shut, if that is before `latest`."""
    edge: datetime | None = now
    while edge and edge < latest and next_opening(windows, edge) == edge:
        edge = next_edge(windows, edge)
    return min(edge or latest, latest)


def _spans(window: Window, moment: datetime) -> Iterator[Span]:
    """The spans that have not ended by `moment`; of a weekly window, those of the coming week."""
    zone = ZoneInfo(window.time_zone)

    def instant(local: datetime) -> datetime:
        return local.replace(tzinfo=zone).astimezone(UTC)

    if window.start and window.end:
        local_spans = [(datetime.fromisoformat(window.start), datetime.fromisoformat(window.end))]
    else:
        today = moment.astimezone(zone).date()
        days = (today + timedelta(days=offset) for offset in range(-1, 8))
        local_spans = [
            _on(day, window) for day in days if get_args(Day)[day.weekday()] in window.days
        ]
    until = period_of(window)[1]
    spans = ((instant(start), min(instant(end), until)) for start, end in local_spans)
    yield from (span for span in spans if span[1] > max(moment, span[0]))


def _on(day: date, window: Window) -> Span:
    """By the wall clock. A window that ends before it starts runs past midnight."""
    start, end = (
        datetime.fromisoformat(str(day)) + timedelta(hours=int(text[:2]), minutes=int(text[3:]))
        for text in (window.from_time, window.to_time)
    )
    return start, end if end > start else end + timedelta(days=1)
