import gzip
import hashlib
import json

import pytest
from django_fsm import TransitionNotAllowed

from evidence.ledger.models import Fact
from governance.reviews.models import Review
from tests.api import Api
from tests.documents import profile, rule
from tests.plans import log_group, plan, resource
from tests.storage import everything_stored


def same(one, other):
    return all(one[name] == other[name] for name in ("id", "revision", "case", "basis"))


def test_one_request_carries_a_change_to_its_recommendation(shop):
    review = shop.submit(gzip.compress(log_group()), author=["author"])
    assert review["axes"] == {
        "evidence": "complete",
        "evaluation": "conformant",
        "authority": "observation_only",
        "execution": "not_requested",
        "learning": "ineligible",
    }
    assert (review["recommendation"], review["decision"]) == ("apply_now", None)
    assert review["options"][-1]["name"] == "no_action"
    assert [item["lane"] for item in review["evidence"]] == ["catalog", "state", "ontology"]
    assert shop.review(review) == review
    events = shop.get(f"reviews/{review['id']}/events/")["results"]
    assert [(each["agent"], each["topic"]) for each in events] == [
        ("intake", "review.opened"),
        ("intake", "change.revised"),
        ("intake", "change.submitted"),
        ("memory", "context.pinned"),
        ("judge", "evidence.joined"),
        ("judge", "case.judged"),
        ("auditor", "recommendation.recorded"),
    ]
    assert events[1]["data"]["authors"] == ["author"]
    assert events[2]["data"]["file_sha256"] == hashlib.sha256(log_group()).hexdigest()
    assert events[2]["data"]["sender"] == "token:pipeline"


def test_a_replan_keeps_its_case_and_logs_only_the_submission(shop):
    resources = [resource(f"aws_cloudwatch_log_group.a[{n}]", {"name": n}) for n in range(3)]
    first = shop.submit(plan(*resources, timestamp="1"))
    logged, facts = shop.topics(first), Fact.objects.count()
    again = shop.try_submit(plan(*resources[::-1], timestamp="2"), environment="Production")
    assert again.status_code == 200
    assert same(first, again.json())
    assert (shop.topics(first), Fact.objects.count()) == ([*logged, "change.submitted"], facts)


def test_a_changed_value_a_changed_secret_and_a_return_are_each_a_new_revision(shop):
    plans = [log_group(30), log_group(60), log_group(60, token="a"), log_group(60, token="b")]
    reviews = [shop.submit(content) for content in [*plans, plans[0]]]
    assert [each["revision"] for each in reviews] == [1, 2, 3, 4, 5]
    assert len({each["basis"] for each in reviews}) == 5
    assert len({each["case"] for each in reviews}) == 4


@pytest.mark.parametrize("part", ["target", "environment", "unit", "key"])
def test_each_part_of_the_name_makes_another_review(shop, part):
    assert shop.submit(log_group())["id"] != shop.submit(log_group(), **{part: "search"})["id"]


def test_a_volatile_value_keeps_the_revision_unless_it_alters_the_verdict(shop):
    shop.publish(profile(volatile=["tags.commit"]), rule("after.tags.commit != 'dirty'"))
    first = shop.submit(log_group(tags={"commit": "a1"}))
    assert same(first, shop.submit(log_group(tags={"commit": "b2"})))
    dirty = shop.submit(log_group(tags={"commit": "dirty"}))
    assert (dirty["revision"], dirty["evaluation"]) == (2, "violated")


def test_a_retry_changes_nothing_and_gets_the_answer_for_its_own_file(shop, client):
    once = {"Idempotency-Key": "once"}
    bad = plan(resource("aws_ebs_volume.a", {"encrypted": False}))
    first = shop.submit(bad, once)
    assert shop.submit(log_group())["evaluation"] == "conformant"
    before = everything_stored()
    assert shop.submit(bad, once) == first
    assert shop.try_submit(log_group(), once).json()["code"] == "idempotency_key_reused"
    assert everything_stored() == before
    assert Api(client, "another").submit(log_group(60), once)["revision"] == 3


@pytest.mark.parametrize(
    ("content", "query", "status", "code"),
    [
        (b"", {}, 422, "empty_file"),
        (b"PK\x03\x04", {}, 422, "binary_plan"),
        (log_group()[:-5], {}, 422, "cut_off"),
        (plan(errored=True), {}, 422, "errored_plan"),
        (log_group(deep=json.loads("[" * 200 + "]" * 200)), {}, 413, "too_deep"),
        (log_group(), {"target": "not a ref"}, 400, "bad_parameter"),
        (log_group(), {"key": ""}, 400, "bad_parameter"),
        (log_group(), {"key": "a\0"}, 400, "bad_parameter"),
        (log_group(), {"author": ["a\nb"]}, 400, "bad_parameter"),
        (log_group(), {"unti": "db"}, 400, "bad_parameter"),
    ],
)
def test_bad_input_gets_a_problem_and_stores_nothing(shop, content, query, status, code):
    before = everything_stored()
    response = shop.try_submit(content, **query)
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert response["Content-Type"] == "application/problem+json"
    assert everything_stored() == before


def test_nul_in_a_plan_is_stored_and_shown(shop):
    review = shop.submit(plan(resource('aws_ebs_volume.a["\0"]', {"na\0me": "a\0b"})))
    assert shop.review(review)["findings"][0]["address"] == 'aws_ebs_volume.a["\0"]'


def test_an_axis_moves_only_by_a_guarded_transition():
    review = Review()
    with pytest.raises(AttributeError):
        review.evaluation = "conformant"
    with pytest.raises(TransitionNotAllowed):
        review.clear()
