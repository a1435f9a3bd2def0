"""A decision on manifests is about a set and about what it replaces."""

from governance.reviews import intake
from tests.api import reasons, succeeded
from tests.documents import deployment, manifests, rule
from tests.plans import log_group
from tests.team import enforcing

A, B, C = map(deployment, "abc")


def let_through(team, content, key):
    team.approved(content, key=key)
    assert team.opens(content)


def test_sending_overtaken_manifests_again_needs_new_votes(team):
    let_through(team, manifests(A), "first")
    rival = manifests(deployment("a", image="app:2"))
    team.approved(rival, key="rival")
    let_through(team, manifests(deployment("a", replicas=9)), "scale")
    assert team.api.gate(rival)["code"] == "base_moved"
    again = team.api.submit(rival, key="rival")
    assert (again["revision"], team.api.gate(rival)["code"]) == (2, "approval_required")
    team.approve(again)
    assert team.opens(rival)


def test_a_stale_base_hides_no_deletion(team):
    let_through(team, manifests(A, C), "first")
    review = team.api.submit_form(change=manifests(A, B), base=manifests(A))
    assert (review["counts"]["create"], review["counts"]["delete"]) == (1, 1)


def test_a_wrong_base_hides_no_violation(team):
    team.publish(enforcing(), rule("after.spec.replicas < 10"))
    let_through(team, manifests(A), "first")
    large = manifests(A, deployment("b", replicas=99))
    assert reasons(team.api.submit_form(change=large, base=large)) == ["rule_failed"]


def test_a_volatile_value_is_judged_in_an_object_that_the_review_left_alone(team):
    team.publish(enforcing(volatile=["spec.replicas"]), rule("after.spec.replicas < 10"))
    let_through(team, manifests(A), "first")
    team.approved(manifests(A, B))
    assert team.api.gate(manifests(deployment("a", replicas=99), B))["code"] == "file_differs"
    assert team.opens(manifests(deployment("a", replicas=9), B))


def test_a_set_that_passes_while_another_is_being_read_becomes_its_base(team, monkeypatch):
    let_through(team, manifests(A), "first")
    team.approved(manifests(A, C), key="second")
    read_all = intake.read_all
    monkeypatch.setattr(
        intake, "read_all", lambda *given: team.opens(manifests(A, C)) and read_all(*given)
    )
    assert team.api.submit(manifests(A, B))["counts"]["delete"] == 1


def test_manifests_that_pass_leave_a_plan_and_readiness_standing(team):
    ask = "readiness/?target=checkout&environment=production&actor=engineer"
    readiness = succeeded(team.api.call("POST", ask))
    team.first.vote(readiness), team.architect.vote(readiness)
    team.approved(log_group(), key="plan")
    let_through(team, manifests(A), "manifests")
    for again in (team.api.submit(log_group(), key="plan"), succeeded(team.api.call("POST", ask))):
        assert (again["revision"], again["axes"]["authority"]) == (1, "approved")
