import base64
import json

import pytest

from tests.api import reasons, work_off_jobs
from tests.documents import component, entity, profile, rule
from tests.plans import log_group, plan, resource


def state(review):
    return review["axes"]["evaluation"], review["axes"]["evidence"], reasons(review)


def test_with_no_graph_a_review_is_held_and_still_shows_findings(api):
    review = api.submit(log_group(days=0))
    assert state(review) == ("held", "incomplete", ["graph_missing"])
    assert [each["rule"] for each in review["findings"]] == ["aws-logs-expire"]


def test_a_violation_outranks_a_hold(api):
    review = api.submit(plan(resource("aws_ebs_volume.a", {"encrypted": False})))
    assert state(review) == ("violated", "incomplete", ["rule_failed", "graph_missing"])


def test_an_unknown_target_is_held(shop):
    review = shop.submit(log_group(tags={"service": "search"}), target="chekout")
    assert state(review) == ("held", "incomplete", ["target_unknown"])
    assert "component:default/chekout" in review["reasons"][0]["message"]


@pytest.mark.parametrize(("bound", "why"), [(2, []), (1, ["graph_truncated"])])
def test_a_walk_past_its_bound_is_held(shop, bound, why):
    shop.publish(profile(maxAffected=bound))
    assert reasons(shop.submit(log_group())) == why


def test_a_graph_with_a_remote_location_is_held(api):
    api.publish(component("checkout"), entity("Location", "rest", target="https://example.invalid"))
    assert state(api.submit(log_group())) == ("held", "incomplete", ["graph_incomplete"])


def test_a_graph_goes_stale_after_thirty_days_changed_or_not(api, wait):
    api.publish(component("checkout"))
    wait(days=29, hours=23)
    fresh = api.submit(log_group())
    assert state(fresh) == ("conformant", "complete", [])
    wait(hours=1)
    assert state(api.submit(log_group())) == ("held", "stale", ["graph_stale"])
    api.publish(component("checkout"))
    again = api.submit(log_group())
    assert (again["revision"], again["case"]) == (1, fresh["case"])


def test_an_open_review_follows_releases_and_expiry_by_itself(api, wait):
    review = api.submit(log_group())
    api.publish(component("checkout"), profile(graphTtl="1d"))
    work_off_jobs()
    assert api.review(review)["evaluation"] == "conformant"
    wait(days=1)
    work_off_jobs()
    assert reasons(api.review(review)) == ["graph_stale"]


def test_an_old_review_keeps_its_verdict_as_history(shop, wait):
    review = shop.submit(log_group())
    wait(days=15)
    shop.publish(rule("false"))
    work_off_jobs()
    assert shop.review(review) == review


def test_an_unrelated_release_leaves_the_case_and_the_log_alone(api):
    api.publish(component("checkout"))
    review = api.submit(log_group())
    logged = api.topics(review)
    api.publish(component("checkout"), component("other"), rule("false", types=["other"]))
    work_off_jobs()
    assert (api.review(review), api.topics(review)) == (review, logged)
    api.publish(component("checkout"), component("other", dependsOn=["component:checkout"]))
    work_off_jobs()
    assert api.review(review)["case"] != review["case"]


def test_the_snapshots_receipt_states_purpose_freshness_and_both_releases(api):
    published = api.publish(component("checkout"), profile())
    review = api.submit(log_group())
    receipt = api.get(f"reviews/{review['id']}/snapshot/")
    snapshot = json.loads(base64.b64decode(receipt["payload"]))
    assert (snapshot["graph"], snapshot["catalog"]) == (published["graph"], published["catalog"])
    assert snapshot["purpose"] == f"{review['id']} revision 1"
    assert (snapshot["fresh"], snapshot["complete"]) == (True, True)
