"""Time as people write it: lengths such as 90s, 15m, 12h, 7d and 2w, and moments."""

import re
from datetime import UTC, datetime, timedelta

from evidence.formats.errors import BadInput
from evidence.formats.language import gettext as _

PATTERN = r"^([0-9]{1,5})([smhdw])$"
# A date, or a time with its offset: a bare time of day would mean something else in each office.
MOMENT_PATTERN = r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$"
_SECONDS = {"w": 604_800, "d": 86_400, "h": 3600, "m": 60, "s": 1}


def parse_duration(text: str) -> timedelta:
    if match := re.match(PATTERN, text):
        return timedelta(seconds=int(match[1]) * _SECONDS[match[2]])
    raise BadInput(
        "bad_duration",
        _("This is not a length of time."),
        _("Write a number and one of s, m, h, d or w, such as `7d`."),
    )


def parse_moment(text: str) -> datetime:
    """A date stands for its first instant in UTC."""
    try:
        if re.match(MOMENT_PATTERN, text):
            moment = datetime.fromisoformat(text)
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        pass  # the right shape, but no such day
    raise BadInput(
        "bad_time",
        _("This is not a date, or a time with its offset."),
        _("Write it as `2030-01-31` or `2030-01-31T09:00:00+09:00`."),
    )
