import base64
import json

import pytest

from evidence.formats.change import Counts
from evidence.formats.digests import canonical
from evidence.formats.errors import BadInput
from evidence.formats.workloads import quantity
from tests.documents import component, deployment, manifests, rule
from tests.judging import codes, judged
from tests.needs import shared
from tests.plans import log_group, read

A, B = deployment("a"), deployment("b")


def steps(change):
    return [(each.address, each.action) for each in change.resources]


@pytest.mark.parametrize(
    ("name", "objects"),
    [
        ("helm-empty-documents", 2),
        ("kind-list", 3),
        ("online-boutique-istio", 5),
        ("online-boutique", 35),
    ],
)
def test_the_corpus_is_read(name, objects):
    content = shared(f"corpus/kubernetes/{name}.yaml").read_bytes()
    assert read(content).counts() == Counts(create=objects)
    assert read(content, base=content).resources == []


def test_against_a_base_an_object_left_out_is_a_deletion():
    after = manifests(deployment("a", replicas=2), deployment("c"))
    change = read(after, base=manifests(A, B))
    assert steps(change) == [
        ("Deployment/a", "update"),
        ("Deployment/b", "delete"),
        ("Deployment/c", "create"),
    ]
    assert change.digest == read(after).digest


def test_with_no_base_what_was_there_is_unknown_and_with_an_empty_one_nothing_was():
    assert codes(judged(manifests(A))) == ["base_unknown"]
    assert judged(manifests(A), base=b"").evaluation == "conformant"
    shrinks = rule("after.spec.replicas >= before.spec.replicas", actions=["update"])
    assert [each.result for each in judged(manifests(A), shrinks).findings] == ["unknown"]


def test_the_digest_is_of_the_set_however_it_is_written():
    live = A | {"status": {"ready": 1}, "metadata": {"name": "a", "resourceVersion": "7"}}
    as_list = {"apiVersion": "v1", "kind": "List", "items": [B, live]}
    forms = [
        manifests(A, B),
        b"Pulled: chart:1\nDigest: sha256:0a\n---\n" + manifests(A, B),
        manifests(None, B, None, A).replace(b"\n", b"\r\n"),
        manifests(as_list).decode().encode("utf-16"),
        json.dumps(as_list, indent="\t").encode(),
    ]
    assert len({read(each).digest for each in forms}) == 1
    assert read(manifests(A)).digest != read(manifests(A, B)).digest


def test_scalars_mean_what_they_mean_to_kubernetes():
    pod = (
        b"apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {mode: 0644, hostPID: yes, y: 'on'}"
    )
    assert read(pod).resources[0].after["spec"] == {"mode": 420, "hostPID": True, "y": "on"}


def test_a_kind_from_outside_is_not_taken_for_a_built_in_one():
    service = {"apiVersion": "serving.knative.dev/v1", "kind": "Service", "metadata": {"name": "a"}}
    assert read(manifests(service)).resources[0].type == "Service.serving.knative.dev"


def test_secret_data_and_its_copies_are_hidden_and_still_move_the_digest():
    def secret(word):
        data = {"url": base64.b64encode(word.encode()).decode()}
        return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "data": data}

    first, copy = secret("hunter2-s3cr3t"), deployment(args=["hunter2-s3cr3t"])
    stored = canonical(read(manifests(first, copy), base=manifests(first)))
    assert b"hunter2" not in stored
    assert first["data"]["url"].encode() not in canonical(read(manifests(first)))
    assert read(manifests(first)).digest != read(manifests(secret("another"))).digest


def test_an_update_inherits_a_pods_high_failure():
    before, after = (deployment(replicas=count) for count in (1, 2))
    for each in (before, after):
        each["spec"]["template"]["spec"]["hostNetwork"] = True
    assert codes(judged(manifests(after), base=manifests(before))) == ["preexisting_failure"]


@pytest.mark.parametrize(
    ("content", "base", "code", "place"),
    [
        (b"---\n# Source: empty.yaml\n", None, "empty_file", ""),
        (manifests(A, {"kind": "Pod"}), None, "bad_manifest", "manifests:16"),
        (manifests(A | {"metadata": {}}), None, "bad_manifest", "manifests:3, metadata"),
        (b"kind: Secret\ndata: {a: !Passw0rd }", None, "bad_manifest", "manifests:2"),
        (manifests(A), b"a: [", "bad_yaml", "base:2"),
        (manifests(component("a")), None, "bad_manifest", "manifests:1"),
        (log_group(), b"", "base_not_needed", ""),
    ],
)
def test_bad_manifests_are_refused(content, base, code, place):
    with pytest.raises(BadInput) as caught:
        read(content, base=base)
    assert (caught.value.code, caught.value.place) == (code, place)


def test_quantities():
    given = ["250m", 2, "1.5", "64Mi", "1G", "1e3", "lots", True]
    assert list(map(quantity, given)) == [0.25, 2, 1.5, 64 * 2**20, 1e9, 1000, None, None]


def test_dropping_the_later_of_two_definitions_is_an_update():
    assert steps(read(manifests(A), base=manifests(A, deployment("a", 9)))) == [
        ("Deployment/a", "update")
    ]


def test_a_secrets_user_name_does_not_hide_all_that_bears_it():
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}}
    secret["stringData"] = {"username": "keycloak"}
    app, hidden = read(manifests(deployment("keycloak"), secret)).resources
    assert app.after["metadata"]["name"] == "keycloak"
    assert b"keycloak" not in canonical(hidden)
