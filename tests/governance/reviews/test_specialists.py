from datetime import timedelta

import pytest
from django.utils import timezone

from governance.judgment import arbiter
from tests.api import reasons, work_off_jobs
from tests.documents import (
    availability,
    budget,
    deployment,
    intent,
    manifests,
    metrics,
    recovery,
    trusted,
)
from tests.plans import log_group, plan, resource
from tests.providers import vector
from tests.reports import drill, infracost

HEADROOM = intent(
    "ServiceObjective",
    "headroom",
    subject="checkout",
    protected=True,
    capacity={
        "workload": "Deployment/checkout",
        "measure": "cpu",
        "use": {"source": "metrics", "query": "cores"},
    },
)
DESTROY = plan(resource("aws_db_instance.a", before={}, actions=["delete"]))


def settled(api, review):
    work_off_jobs()
    return api.review(review)


def eligible(review):
    return [each["name"] for each in review["options"] if each["eligible"]]


@pytest.mark.parametrize(
    ("objective", "estimate", "why"),
    [
        (budget(protected=True), infracost(1000), []),
        (budget(protected=True), infracost(1000.01), ["objective_broken"]),
        (budget(), infracost(1100), ["objective_at_risk"]),
        (budget(protected=True), infracost(1500, previous=2000), []),
        (budget(maxIncrease=100), infracost(600, previous=499), ["objective_at_risk"]),
        (budget(), infracost(5, currency="KRW"), ["objective_unclear"]),
        (budget(), infracost(0, errors=[{}]), ["evidence_failed"]),
    ],
)
def test_cost_against_the_budget(shop, objective, estimate, why):
    shop.publish(objective, trusted("cost"))
    assert reasons(shop.submit_form(change=log_group(), evidence=estimate)) == why


@pytest.mark.parametrize(
    ("share", "spec", "why", "said"),
    [
        (0.995, {}, [], "99.5% against a target of 99%: 50% of the error budget is left."),
        (0.99, {}, [], "0% of"),
        (0.989, {}, ["objective_at_risk"], "-10% of"),
        (0.995, {"minBudget": 0.6, "protected": True}, ["objective_broken"], "50% of"),
        (99.5, {}, ["evidence_failed"], "no usable evidence"),
    ],
)
def test_health_is_the_error_budget_left_to_a_dependent(shop, provider, share, spec, why, said):
    provider.body = vector(share)
    shop.publish(metrics(), availability("storefront", **spec))
    review = settled(shop, shop.submit(log_group()))
    assert reasons(review) == why
    assert said in review["objectives"][0]["message"]


@pytest.mark.parametrize(
    ("after", "standings"),
    [
        (deployment(replicas=3), ["met"]),
        (deployment(replicas=2), ["broken"]),
        (deployment(cpu="250m"), ["broken"]),
        (deployment("renamed"), ["broken"]),
        (deployment(replicas=None), ["unclear"]),
        (deployment(replicas=5), []),
        (deployment(replicas=2, cpu=1), []),
    ],
)
def test_capacity_against_measured_use(shop, provider, after, standings):
    provider.body = vector(1.2)
    shop.publish(metrics(), HEADROOM)
    review = shop.submit_form(change=manifests(after), base=manifests(deployment()))
    assert [each["standing"] for each in settled(shop, review)["objectives"]] == standings


@pytest.mark.parametrize(
    ("kind", "sized"),
    [
        ("aws_ecs_service", lambda n: {"desired_count": n}),
        ("azurerm_kubernetes_cluster_node_pool", lambda n: {"node_count": 3, "max_count": n}),
        ("google_container_node_pool", lambda n: {"autoscaling": [{"max_node_count": n}]}),
    ],
)
def test_capacity_reads_terraform_too(shop, provider, kind, sized):
    provider.body = vector(3)
    capacity = HEADROOM["spec"]["capacity"] | {"workload": f"{kind}.a", "measure": "replicas"}
    shop.publish(metrics(), HEADROOM | {"spec": HEADROOM["spec"] | {"capacity": capacity}})
    change = resource(f"{kind}.a[0]", sized(3), before=sized(6))
    assert settled(shop, shop.submit(plan(change)))["evaluation"] == "violated"


def test_publishing_names_a_subject_that_the_graph_lacks(shop):
    assert shop.publish(budget("chekout"))["dangling"] == ["component:default/chekout"]


@pytest.mark.parametrize(
    ("protected", "given", "why"),
    [
        (True, {}, []),
        (True, {"recovered_in": "2h"}, ["objective_broken"]),
        (False, {"data_lost": "6m"}, ["objective_at_risk"]),
        (True, {"age": timedelta(days=91)}, ["evidence_stale", "drill_proposed"]),
        (False, {"age": timedelta(days=91)}, ["drill_proposed"]),
    ],
)
def test_resilience_needs_a_recent_drill_or_proposes_one(shop, protected, given, why):
    shop.publish(recovery(protected=protected), trusted("drill"))
    assert reasons(shop.submit_form(change=log_group(), evidence=drill(**given))) == why


def test_a_drill_serves_every_review_of_its_entity_until_it_ages(shop, wait):
    shop.publish(recovery(drillEvery="2d"), trusted("drill"))
    first, other = shop.submit(log_group()), shop.submit(log_group(), target="payments")
    assert (reasons(other), other["recommendation"]) == (
        ["drill_proposed"],
        "apply_after_conditions",
    )
    shop.attach(first, drill("2h", age=timedelta(hours=1)))
    shop.attach(first, drill())
    assert reasons(settled(shop, other)) == reasons(shop.submit(log_group(), key="later")) == []
    wait(days=2)
    assert reasons(settled(shop, other)) == ["drill_proposed"]


@pytest.mark.parametrize(
    ("change", "rollback", "is_ready"),
    [
        (log_group(), {"command": "make rollback"}, True),
        (log_group(), {}, False),
        (log_group(), {"command": "make rollback", "takes": "2h"}, False),
        (DESTROY, {"command": "make rollback"}, False),
        (DESTROY, {"runbook": "Restore the snapshot."}, True),
    ],
)
def test_rollback_readiness(shop, change, rollback, is_ready):
    shop.publish(recovery(), intent("ActionType", "apply", rollback=rollback))
    assert ("rollback_unready" not in reasons(shop.submit(change))) == is_ready


def test_the_envelope_carries_the_action_types_safeguards(shop):
    errors = {"name": "errors", "source": "metrics", "query": "errors", "atMost": 0.05}
    safeguards = {"stopConditions": [errors], "rollback": {"command": "undo"}}
    shop.publish(
        metrics(),
        availability(),
        intent("ActionType", "anything"),
        intent("ActionType", "charts", subjects=["checkout"], formats=["kubernetes"]),
        intent(
            "ActionType", "own", subjects=["checkout"], blastRadius={"affected": 1}, **safeguards
        ),
    )
    review = shop.submit(log_group())
    impact = review["impact"]
    assert (impact["action_type"], impact["stop_conditions"]) == ("own", [errors])
    assert (impact["rollback"], impact["blast_radius"]) == ({"command": "undo"}, {"affected": 1})
    assert [(each["name"], each["atLeast"]) for each in impact["expected_effects"]] == [
        ("checkout-availability", 0.99)
    ]
    assert "blast_radius_exceeded" in reasons(review)


def test_only_the_specialists_that_the_affected_set_calls_for_run(shop, provider):
    shop.publish(
        metrics(),
        HEADROOM,
        budget(),
        budget("storefront"),
        recovery("payments"),
        availability("search"),
        availability(environments=["staging"]),
    )
    review = settled(shop, shop.submit(log_group()))
    assert [each["name"] for each in review["objectives"]] == ["checkout-budget"]
    assert [each for each in shop.topics(review) if each.endswith(".assessed")] == ["cost.assessed"]
    assert provider.requests == []
    assert shop.submit(plan(), key="empty")["evaluation"] == "conformant"


def test_an_option_that_breaks_a_protected_objective_never_reaches_the_arbiter(
    shop, provider, monkeypatch
):
    seen, arbitrate = [], arbiter.arbitrate
    monkeypatch.setattr(arbiter, "arbitrate", lambda each: seen.append(each) or arbitrate(each))
    provider.body = vector(0.9)
    shop.publish(metrics(), availability(protected=True), budget(), trusted("cost"))
    review = settled(shop, shop.submit_form(change=log_group(), evidence=infracost(1100)))
    assert (review["evaluation"], review["recommendation"]) == (
        "violated",
        "apply_after_conditions",
    )
    assert review["options"][0]["because"] == ["objective_broken"]
    assert {option.name for given in seen for option in given} == {
        "apply_after_conditions",
        "no_action",
    }
    assert "options.weighed" in shop.topics(review)

    seen.clear()
    shop.publish(budget(protected=True), trusted("cost"))
    review = settled(shop, review)
    assert (eligible(review), review["arbitration"], seen) == (["no_action"], None, [])


@pytest.mark.parametrize(
    ("monthly", "choice", "is_weighed"),
    [
        (900, "apply_now", False),
        (1100, "apply_now", True),
        (1500, None, True),
        (1900, "no_action", True),
    ],
)
def test_the_arbiter_speaks_only_on_a_conflict_and_hands_on_a_near_tie(
    shop, monthly, choice, is_weighed
):
    shop.publish(budget(weight=2), trusted("cost"))
    review = shop.submit_form(change=log_group(), evidence=infracost(monthly))
    assert (review["recommendation"], bool(review["arbitration"])) == (choice, is_weighed)
    assert ("near_tie" in reasons(review)) == (choice is None)


def test_a_freeze_moves_the_recommendation_and_neither_verdict_nor_basis(shop, wait):
    start, end = (f"{timezone.now() + timedelta(hours=n):%Y-%m-%dT%H:%M}" for n in (-1, 1))
    shop.publish(
        intent("ChangeWindow", "sale", type="freeze", subjects=["storefront"], start=start, end=end)
    )
    frozen = shop.submit(log_group())
    assert (frozen["evaluation"], eligible(frozen)) == (
        "conformant",
        ["apply_in_next_window", "no_action"],
    )
    assert frozen["options"][1]["at"] == f"{end}:00Z"
    assert shop.submit(log_group(), target="search")["recommendation"] == "apply_now"
    work_off_jobs()
    wait(hours=1)
    thawed = settled(shop, frozen)
    assert (thawed["recommendation"], thawed["basis"]) == ("apply_now", frozen["basis"])
