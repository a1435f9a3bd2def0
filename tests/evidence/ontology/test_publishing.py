import base64
import json

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key

from evidence.ledger.keys import public_keys_pem
from tests.documents import component, entity, profile, rule
from tests.storage import everything_stored


def test_a_half_with_no_documents_stays_as_it_is(api):
    first = api.publish(component("a"), rule("true"))
    second = api.publish(component("b"), component("c"))
    assert (second["catalog"], second["review"]) == (None, None)
    in_force = api.get("releases/")
    assert in_force["catalog"]["release"] == first["catalog"]
    assert (in_force["graph"]["release"]["number"], in_force["graph"]["release"]["size"]) == (2, 2)


def test_a_receipt_is_a_dsse_envelope_that_the_exported_key_verifies(api):
    release = api.publish(component("a"))["graph"]
    receipt = api.get("releases/")["graph"]["receipt"]
    payload, kind = base64.b64decode(receipt["payload"]), receipt["payloadType"]
    signed = f"DSSEv1 {len(kind)} {kind} {len(payload)} ".encode() + payload
    signature = base64.b64decode(receipt["signatures"][0]["sig"])
    load_pem_public_key(public_keys_pem()).verify(signature, signed)
    assert json.loads(payload) == release
    assert (release["published_by"], release["complete"]) == ("token:pipeline", True)


@pytest.mark.parametrize(
    ("document", "code"),
    [
        (rule("after.a =="), "bad_rule"),
        (profile(approvalTtl="0s"), "bad_catalog"),
        (profile(approvals=[{"role": "owner", "when": "nonsense"}]), "bad_rule"),
    ],
)
def test_one_bad_document_refuses_both_halves(shop, document, code):
    before = everything_stored()
    problem = shop.try_publish(component("new"), document).json()
    assert (problem["status"], problem["code"]) == (422, code)
    assert problem["place"].startswith("estate.yaml:")
    assert everything_stored() == before


def test_nothing_is_kept_of_a_descriptor_but_what_judgment_reads(api):
    api.publish(
        entity("Component", "a", {"annotations": {"password": "hunter2-s3cr3t"}}),
        entity("Location", "all", target="https://user:hunter2-s3cr3t@example.invalid/a.yaml"),
        {"apiVersion": "v1", "kind": "Secret", "data": {"a": "hunter2-s3cr3t"}},
    )
    assert b"hunter2" not in everything_stored()
