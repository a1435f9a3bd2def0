import json

import pytest

from evidence.formats.change import Counts
from evidence.formats.changes import read_change
from evidence.formats.errors import BadInput
from evidence.formats.values import UNKNOWN, is_secret

QUEUE = {"address": "jobs", "type": "queue", "action": "create", "after": {"size": 1, "pin": "7"}}


def read(*resources):
    document = {
        "apiVersion": "glitnir/v1",
        "kind": "Change",
        "tool": "script",
        "resources": resources,
    }
    return read_change(json.dumps(document).encode(), b"key")


def test_any_tool_can_describe_a_change():
    marked = QUEUE | {"unknown": {"id": True}, "sensitive": {"pin": True}}
    change, tool, _ = read(marked, QUEUE | {"address": "old", "action": "replace", "before": {}})
    assert (tool, change.format, change.counts()) == ("script", "glitnir", Counts(1, replace=1))
    after = change.resources[0].after
    assert (after["size"], after["id"], is_secret(after["pin"])) == (1, UNKNOWN, True)


@pytest.mark.parametrize(
    ("mistake", "place"),
    [
        ({"action": "destroy"}, "$.resources[0].action"),
        ({"action": "update"}, "$.resources[0]"),
        ({"sensitiv": True}, "$.resources[0]"),
    ],
)
def test_a_mistake_is_refused_with_its_place(mistake, place):
    with pytest.raises(BadInput) as caught:
        read(QUEUE | mistake)
    assert (caught.value.code, caught.value.place) == ("bad_change", place)
