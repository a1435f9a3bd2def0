"""Small plans, written as the tools write them."""

import json

from evidence.formats.changes import read_change

KEY = b"k" * 32


def resource(address="thing.a", after=None, *, actions=None, before=None, **more):
    change = {
        "actions": actions or (["create"] if before is None else ["update"]),
        "before": before,
        "after": after,
    }
    for name in list(more):
        if name.startswith(("after_", "before_")) or name in ("importing", "replace_paths"):
            change[name] = more.pop(name)
    kind = address.split("[")[0].split(".")[-2] if "type" not in more else None
    return {"address": address, "mode": "managed", "type": kind, "change": change} | more


def plan(*resources, **more):
    document = {"format_version": "1.2", "planned_values": {}, "resource_changes": list(resources)}
    return json.dumps(document | more).encode()


def log_group(days=30, **attributes):
    """A change that the starter rules cover and pass."""
    after = {"retention_in_days": days, **attributes}
    return plan(resource("aws_cloudwatch_log_group.main", after))


def read(content, volatile=(), key=KEY, base=None):
    return read_change(content, key, volatile, base).change
