from datetime import datetime

import msgspec
import pytest

from evidence.formats.intent import Window
from governance.judgment.windows import next_edge, next_opening


def window(kind="open", **spec):
    return msgspec.convert({"type": kind} | spec, Window)


def at(text):
    return text and datetime.fromisoformat(f"2030-{text}Z")


OFFICE = window(
    days=["mon", "tue"], timeZone="America/New_York", **{"from": "09:00", "to": "17:00"}
)
NIGHT = window(days=["sun"], **{"from": "22:00", "to": "02:00"})
FREEZE = window(
    "freeze", start="2030-03-04T00:00", end="2030-03-12T10:00", timeZone="America/New_York"
)


# 4 March 2030 is a Monday, and New York's clocks go forward on the 10th.
@pytest.mark.parametrize(
    ("windows", "now", "opening"),
    [
        ({}, "03-03T12:00", "03-03T12:00"),
        ({"": [OFFICE]}, "03-04T14:00", "03-04T14:00"),
        ({"": [OFFICE]}, "03-04T22:00", "03-05T14:00"),
        ({"": [OFFICE]}, "03-06T00:00", "03-11T13:00"),
        ({"": [NIGHT]}, "03-04T01:00", "03-04T01:00"),
        ({"": [OFFICE, NIGHT]}, "03-06T00:00", "03-10T22:00"),
        ({"": [OFFICE], "a": [FREEZE]}, "03-04T15:00", "03-12T14:00"),
        (
            {"": [window("freeze", days=["mon", "tue"], effectiveUntil="2030-03-05")]},
            "03-04T01:00",
            "03-05T00:00",
        ),
        (
            {"": [NIGHT, window("freeze", days=["sun"], effectiveFrom="2030-03-09")]},
            "03-05T00:00",
            "03-11T00:00",
        ),
        ({"": [window(days=["sun"], effectiveFrom="2030-03-09")]}, "03-05T00:00", "03-05T00:00"),
        ({"a": [OFFICE], "b": [NIGHT]}, "03-04T15:00", None),
        ({"": [window(start="2030-01-01T00:00", end="2030-01-02T00:00")]}, "03-04T15:00", None),
    ],
)
def test_the_next_opening(windows, now, opening):
    named = {subject: dict(enumerate(each)) for subject, each in windows.items()}
    assert next_opening(named, at(now)) == at(opening)


def test_the_next_edge_of_an_open_window_is_its_end():
    assert next_edge({"": {"office": OFFICE}}, at("03-04T14:00")) == at("03-04T22:00")
