"""Receipts, checkpoints and exports."""

import base64
import json
import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone

from evidence.formats.chain import chain_hash
from evidence.ledger import keys
from evidence.ledger.checkpoints import sign_checkpoint
from evidence.ledger.models import Event
from governance.reviews.audit import verify
from governance.reviews.models import Review
from tests.plans import log_group
from tests.storage import tamper

PLAN = log_group()


@pytest.fixture
def passed(team, cli):
    review = team.approved(PLAN)
    team.api.gate(log_group(60))
    Path("receipt.json").write_text(json.dumps(team.api.gate(PLAN)["receipt"]))
    Path("plan.json").write_bytes(PLAN)
    Path("key.pem").write_bytes(keys.public_keys_pem())
    return review


def verified(cli, *more, receipt="receipt.json", file="plan.json"):
    place = ["--key=key.pem", "--target=Checkout", "--environment=Production", "--format=json"]
    result = cli("verify", receipt, file, *place, *more)
    return result.exit_code, json.loads(result.stdout)["code"]


def test_a_receipt_is_good_for_one_file_one_place_and_ten_minutes(passed, cli):
    def at(**offset):
        return f"--at={(timezone.now() + timedelta(**offset)).isoformat()}"

    Path("other.json").write_bytes(PLAN + b" ")
    assert verified(cli) == verified(cli, at(minutes=9)) == (0, "approved")
    assert verified(cli, file="other.json") == (1, "wrong_file")
    for name in ("target", "environment", "unit"):
        assert verified(cli, f"--{name}=other") == (1, f"wrong_{name}")
    assert verified(cli, at(minutes=10)) == verified(cli, at(minutes=-1)) == (1, "out_of_date")


def test_nothing_else_that_was_signed_and_nothing_altered_is_a_receipt(passed, team, cli):
    Path("snapshot.json").write_text(json.dumps(team.api.get(f"reviews/{passed['id']}/snapshot/")))
    assert verified(cli, receipt="snapshot.json") == (1, "not_a_gate_receipt")
    receipt = json.loads(Path("receipt.json").read_text())
    payload = base64.b64decode(receipt["payload"]).replace(b"production", b"staging")
    Path("forged.json").write_text(
        json.dumps(receipt | {"payload": base64.b64encode(payload).decode()})
    )
    assert verified(cli, "--environment=staging", receipt="forged.json") == (1, "bad_signature")
    place = ["--target=a", "--environment=b"]
    assert cli("verify", "plan.json", "plan.json", "--key=key.pem", *place).exit_code == 2
    assert cli("verify", "receipt.json", "plan.json", "--key=plan.json", *place).exit_code == 2


def test_old_receipts_still_verify_after_a_rotation(passed, team, cli, settings, tmp_path):
    settings.KEYS = shutil.copytree(settings.KEYS, tmp_path / "keys")
    keys.rotate_signing_key()
    Path("new.json").write_text(json.dumps(team.api.gate(PLAN)["receipt"]))
    assert verified(cli, receipt="new.json") == (1, "bad_signature")
    Path("key.pem").write_bytes(keys.public_keys_pem())
    assert verified(cli) == verified(cli, receipt="new.json") == (0, "approved")
    assert verify().problems == []


@pytest.fixture
def signed(passed, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        assert sign_checkpoint() > 0
    assert (sign_checkpoint(), verify().problems) == (0, [])
    return Review.objects.get(kind="change")


def test_a_removed_review_is_found_up_to_the_last_checkpoint(signed):
    tamper("evidence_event", f"DELETE FROM {{table}} WHERE stream = '{signed.stream}'")
    stream = signed.stream
    signed.delete()
    assert [each for each in verify().problems if each.startswith(stream)]
    tamper("evidence_event", "DELETE FROM {table} WHERE stream = 'checkpoints'")
    assert verify().problems == ["the last checkpoint that this install signed is not in the log"]


def test_a_stream_rewritten_with_fresh_hashes_is_found(signed):
    tamper(
        "evidence_event",
        "UPDATE {table} SET data = replace(data, 'token:pipeline', 'token:other') "
        "WHERE stream LIKE 'gate%'",
    )
    previous = ""
    for event in Event.objects.filter(stream__startswith="gate").order_by("sequence"):
        event.hash = previous = chain_hash(event, previous)
        event.save()
    (problem,) = verify().problems
    assert "is gone or rewritten" in problem


def check(cli, bundle):
    Path("bundle.json").write_text(json.dumps(bundle))
    return cli("audit", "verify", "bundle.json", "--key=key.pem")


@pytest.mark.parametrize("path", ["reviews/{id}/export/", "export/?since=2001-01-01"])
def test_an_export_verifies_offline_with_roles_and_every_gate_answer(signed, team, cli, path):
    bundle = team.api.get(path.format(id=signed))
    result = check(cli, bundle)
    assert (result.exit_code, len(bundle["checkpoints"])) == (0, 1), result.stdout
    for line in ("owner-1 (owner): approve", "refused (no_review)", "authorised (approved)"):
        assert line in result.stdout


def test_an_altered_export_does_not_verify(signed, team, cli):
    bundle = team.api.get(f"reviews/{signed}/export/")
    events, facts = bundle["events"], bundle["facts"]
    altered = [
        {"events": events[:-1]},
        {"events": events[1:]},
        {"events": [each for each in events if not each["stream"].startswith("gate")]},
        {
            "events": [
                each | {"data": each["data"].replace("owner-1", "owner-3")} for each in events
            ]
        },
        {"facts": dict.fromkeys(facts, next(iter(facts.values())))},
        {"manifest": bundle["checkpoints"][0]},
    ]
    assert [check(cli, bundle | each).exit_code for each in altered] == [1] * len(altered)
