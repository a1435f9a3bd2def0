"""Catalog and readiness reviews."""

from governance.reviews.audit import verify
from tests.api import Api, reasons, succeeded, work_off_jobs
from tests.documents import component, rule, trusted
from tests.plans import log_group, plan, resource
from tests.team import BOARD, Person, enforcing

PLACE = "readiness/?target=checkout&environment=production"


def test_the_first_release_that_enforces_needs_a_board_and_is_reviewed_whole(shop):
    shop.publish(rule("true"))
    refusal = shop.try_publish(component("new"), enforcing(), rule("true")).json()
    assert (refusal["code"], f"--group {BOARD}" in refusal["fix"]) == ("no_board", True)
    assert shop.get("releases/")["graph"]["release"]["number"] == 1

    architect = Person("architect", BOARD)
    published = shop.publish(enforcing(), rule("true"))
    review = published["review"]
    assert (published["catalog"], review["kind"], review["counts"]["create"]) == (
        None,
        "catalog",
        2,
    )
    assert shop.submit(log_group())["axes"]["authority"] == "observation_only"
    assert architect.vote(review)["axes"]["execution"] == "verified"
    work_off_jobs()
    assert (
        shop.get("reviews/?kind=change")["results"][0]["axes"]["authority"] == "approval_required"
    )
    assert shop.publish(enforcing(), rule("true"))["review"] is None
    assert verify().problems == []


def test_a_later_release_is_a_difference_that_takes_effect_only_on_its_base(team):
    lax, other = (
        team.api.publish(enforcing(quorum=1))["review"],
        team.api.publish(enforcing(), rule("true"))["review"],
    )
    lines = lax["difference"]["ReviewProfile/default"].splitlines()
    assert [line[0] for line in lines if "quorum" in line] == ["-"]
    assert list(other["difference"]) == ["ArchitectureConstraint/the-rule"]
    team.architect.vote(other)
    assert team.chair.refusal(other) == "already_enacted"
    assert team.chair.refusal(lax) == "blocked"
    assert reasons(team.api.review(lax))[0] == "base_moved"
    team.chair.client.force_login(team.chair.user)
    assert "What changes in the catalog" in team.chair.client.get(lax["url"]).text


def test_the_author_of_a_catalog_cannot_decide_it(team, client):
    review = Api(client, "laptop", owner="architect").publish(enforcing(quorum=1))["review"]
    assert team.architect.refusal(review) == "own_change"


def test_readiness_needs_owners_documents_and_no_open_blocker_and_then_a_decision(team, wait):
    def ask(target="checkout"):
        return succeeded(
            team.api.call("POST", f"{PLACE.replace('checkout', target)}&actor=engineer")
        )

    def is_ready():
        return team.api.get(PLACE)["ready"]

    team.api.publish(component("checkout"), component("orphan", owner="nobody"))
    team.publish(enforcing(readiness={"documents": ["runbook"]}), trusted("document"))
    assert "role_unbound" in reasons(ask("orphan"))
    team.api.submit(plan(resource("aws_ebs_volume.a", {"encrypted": False})))
    review = ask()
    assert (reasons(review), is_ready()) == (["rule_failed", "evidence_missing"], False)

    team.api.submit(log_group())
    review = team.api.attach(
        review, b"Restart it.", name="runbook", attester="owner-1", expires_at="2999-01-01"
    )
    assert (reasons(review), is_ready()) == ([], False)
    team.first.vote(review)
    assert team.architect.vote(review)["decision"]
    assert "decision.enacted" in team.api.topics(review)
    wait(days=20)
    assert is_ready()

    team.api.submit(plan(resource("aws_ebs_volume.a", {"encrypted": False})), key="regression")
    assert not is_ready()
    assert verify().problems == []


def made_ready(team):
    place = "readiness/?target=checkout&environment=production"
    review = succeeded(team.api.call("POST", f"{place}&actor=engineer"))
    team.first.vote(review)
    assert team.architect.vote(review)["verdict"] == "This service is ready."
    return lambda: team.api.get(place)["ready"]


def test_a_failure_in_what_has_passed_blocks_readiness_with_no_worker_and_however_old(team, wait):
    team.approved(log_group())
    assert team.opens(log_group())
    wait(days=15)
    is_ready = made_ready(team)
    assert is_ready()
    team.publish(enforcing(), rule("false"))
    assert not is_ready()


def test_a_rejected_change_does_not_block_readiness(team):
    team.publish(enforcing(), rule("false"))
    is_ready = made_ready(team)
    review = team.api.submit(log_group())
    assert not is_ready()
    team.second.vote(review, "reject")
    assert is_ready()
