"""The desired-state digest moves with what the apply would do, and with nothing else."""

import copy
import json

import pytest

from tests.plans import plan, read, resource

BASE = json.loads(
    plan(
        resource(
            'module.app["x.y"].thing.a[0]',
            {"size": 1, "password": "first-secret", "tags": {"commit": "a1", "team": "shop"}},
            after_unknown={"subnet": True, "id": True},
            after_sensitive={"password": True},
            type="thing",
        ),
        resource("thing.b", {"size": 2}, before={"size": 1}),
        resource("thing.c", {"size": 1}, before={"size": 1}, actions=["no-op"]),
        timestamp="2030-01-01T00:00:00Z",
        variables={"region": {"value": "north"}, "zone": {"value": "a"}, "run": {"value": "1"}},
        configuration={
            "provider_config": {
                "cloud": {
                    "expressions": {
                        "region": {"references": ["var.region"]},
                        "secret_key": {"constant_value": "credential-1"},
                        "assume_role": [{"session_name": {"references": ["var.run"]}}],
                    }
                }
            },
            "root_module": {
                "module_calls": {
                    "app": {
                        "expressions": {"subnet": {"references": ["net.a.id", "var.zone"]}},
                        "module": {
                            "resources": [
                                {
                                    "address": "thing.a",
                                    "provider_config_key": "cloud",
                                    "expressions": {
                                        "subnet": {"references": ["var.subnet"]},
                                        "size": {"references": ["local.size"]},
                                    },
                                    "provisioners": [
                                        {
                                            "type": "local-exec",
                                            "expressions": {"command": {"constant_value": "true"}},
                                        }
                                    ],
                                }
                            ]
                        },
                    }
                }
            },
        },
    )
)
A = "resource_changes/0/change"
CALL = "configuration/root_module/module_calls/app"
BLOCK = f"{CALL}/module/resources/0"
PROVIDER = "configuration/provider_config/cloud/expressions"


def digest_with(path=None, value=None, volatile=("tags.commit",)):
    document = place = copy.deepcopy(BASE)
    if path:
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("/"))
        for step in steps:
            place = place[step]
        place[last] = value
    return read(json.dumps(document).encode(), volatile).digest


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (f"{A}/after/size", 2),
        (f"{A}/after/size", True),
        (f"{A}/after/size", "1"),
        (f"{A}/after/password", "second-secret"),
        (f"{A}/after/tags/team", "other"),
        (f"{A}/after_unknown/arn", True),
        (f"{A}/actions", ["delete", "create"]),
        (f"{A}/importing", {"id": "i-1"}),
        ("resource_changes/1/change/before/size", 0),
        ("resource_changes/1/address", "thing.renamed"),
        ("resource_changes/1/deposed", "0a0a"),
        ("resource_changes/2/previous_address", "thing.old"),
        (f"{BLOCK}/expressions/subnet/references", ["net.b.id"]),
        (f"{CALL}/expressions/subnet/references", ["net.b.id", "var.zone"]),
        ("variables/zone/value", "b"),
        (f"{BLOCK}/provisioners/0/expressions/command/constant_value", "false"),
        (f"{BLOCK}/provider_config_key", "cloud.other"),
        ("variables/region/value", "south"),
        ("action_invocations", [{"address": "action.restart.app"}]),
        ("output_changes", {"url": {"actions": ["create"], "after": "a"}}),
        ("complete", False),
    ],
)
def test_it_moves_with(path, value):
    assert digest_with(path, value) != digest_with()


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("timestamp", "2031-01-01T00:00:00Z"),
        ("terraform_version", "9.9.9"),
        ("resource_changes", BASE["resource_changes"][::-1]),
        ("resource_changes", BASE["resource_changes"][:2]),
        (f"{A}/after", dict(reversed(BASE["resource_changes"][0]["change"]["after"].items()))),
        (f"{A}/after/size", 1.0),
        (f"{A}/after/tags/commit", "b2"),
        (f"{BLOCK}/expressions/size/references", ["local.renamed"]),
        (f"{CALL}/expressions/subnet/references", ["var.zone", "net.a.id"]),
        (f"{PROVIDER}/secret_key/constant_value", "credential-2"),
        ("variables/run/value", "2"),
    ],
)
def test_it_stays_with(path, value):
    assert digest_with(path, value) == digest_with()


def test_an_attribute_is_volatile_only_when_listed():
    assert digest_with(f"{A}/after/tags/commit", "b2", ()) != digest_with(volatile=())


def test_an_update_of_volatile_attributes_alone_counts_for_nothing():
    def tagged(commit):
        return {"tags": {"git.io/commit": commit}, "tags_all": {"git.io/commit": commit}}

    retag = plan(resource("thing.a", tagged("b2"), before=tagged("a1")))
    assert read(retag, ["tags.git.io/commit"]).digest == read(plan()).digest


@pytest.mark.parametrize(("first", "second"), [(2**70, 2**70 + 1), ("a\0", "a\N{SYMBOL FOR NULL}")])
def test_it_is_exact_where_rules_see_an_approximation(first, second):
    one, other = (read(plan(resource("thing.a", {"n": value}))) for value in (first, second))
    assert one.digest != other.digest


def test_a_guess_cannot_be_tested_without_the_key():
    content = json.dumps(BASE).encode()
    one, other = read(content, key=b"one"), read(content, key=b"other")
    assert one.digest != other.digest
    assert one.resources[0].after["password"] != other.resources[0].after["password"]


def behind_unknown(references, variables, volatile=(), argument="net.a.id"):
    module = {"outputs": {"out": {"expression": {"references": ["var.given"]}}}}
    configuration = {
        "provider_config": {"cloud": {"expressions": {"token": {"references": ["var.login"]}}}},
        "root_module": {
            "resources": [{"address": "thing.a", "expressions": {"a": {"references": references}}}],
            "module_calls": {
                "m": {"expressions": {"given": {"references": [argument]}}, "module": module}
            },
        },
    }
    given = {name: {"value": value} for name, value in variables.items()}
    change = resource("thing.a", {}, after_unknown={"a": True})
    return read(plan(change, configuration=configuration, variables=given), volatile).digest


def test_any_variable_could_stand_behind_a_local_unless_it_is_volatile_or_a_credential():
    def moves(name, volatile=()):
        return len({behind_unknown(["local.a"], {name: each}, volatile) for each in "12"}) == 2

    assert (moves("command"), moves("commit", ["var.commit"]), moves("login")) == (
        True,
        False,
        False,
    )


def test_a_whole_module_stands_for_all_of_its_outputs():
    assert behind_unknown(["module.m"], {}) != behind_unknown(["module.m"], {}, argument="net.b.id")
