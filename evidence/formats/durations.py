"""Lengths of time as people write them: 90s, 15m, 12h, 7d, 2w."""

import re
from datetime import timedelta

from evidence.formats.errors import BadInput
from evidence.formats.language import gettext as _

PATTERN = r"^([1-9][0-9]{0,4})([smhdw])$"
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def parse_duration(text: str) -> timedelta:
    if match := re.match(PATTERN, text):
        return timedelta(**{_UNITS[match[2]]: int(match[1])})
    raise BadInput(
        "bad_duration",
        _("This is not a length of time."),
        _("Write a number and one of s, m, h, d or w, such as `7d`."),
    )
