"""Every way round the gate that we know of. None may open it."""

from datetime import UTC, datetime

import pytest
from django.test import Client
from django.utils import timezone

from governance.accounts.users import change_user
from governance.reviews.models import Review
from tests.api import Api, reasons
from tests.documents import component, intent, profile, rule
from tests.plans import log_group
from tests.storage import tamper
from tests.team import BOARD, Person, enforcing

PLAN, OTHER = log_group(30), log_group(60)


@pytest.fixture
def one_short(team):
    """A review that the next good vote would approve."""
    return team.first.vote(team.api.submit(PLAN, author=["Owner-3@example.test", "owner-3"]))


def test_the_control_opens(team, one_short):
    assert team.api.gate(PLAN)["outcome"] == "waiting"
    team.second.vote(one_short)
    assert team.opens(PLAN)


def test_ones_own_change(team, one_short):
    assert team.engineer.refusal(one_short) == "own_change"
    assert not team.opens(PLAN)


def test_a_co_author(team, one_short):
    assert team.third.refusal(one_short) == "own_change"
    assert not team.opens(PLAN)


def test_ones_own_change_sent_again_by_another_or_built_upon(team, one_short):
    again = team.api.submit(PLAN, key="laundered", actor="owner-2")
    assert (team.engineer.refusal(again), team.second.refusal(again)) == ("own_change", None)
    assert team.engineer.refusal(team.api.submit(OTHER, actor="owner-2")) == "own_change"


def test_a_token(team, one_short, client):
    body = f'{{"verdict": "approve", "basis": "{one_short["basis"]}"}}'
    for api in (team.api, Api(client, "personal", owner="owner-2")):
        assert api.call("POST", f"reviews/{one_short['id']}/votes/", body).status_code == 403
    assert not team.opens(PLAN)


def test_a_forged_request_from_another_site(team, one_short):
    team.second.client = Client(enforce_csrf_checks=True)
    assert team.second.try_vote(one_short).status_code == 403


def test_a_superuser_without_the_role(team, one_short):
    assert Person("admin", admin=True).refusal(one_short) == "no_role"
    assert team.architect.refusal(one_short) == "no_role"
    assert not team.opens(PLAN)


def test_one_person_twice(team, one_short):
    assert team.first.refusal(one_short) == "already_voted"
    team.first.vote(one_short, conditions=["Said differently."])
    assert not team.opens(PLAN)


def test_one_person_in_two_roles(team):
    change_user("owner-1", join=[BOARD])
    team.publish(enforcing(approvals=[{"role": "owner"}, {"role": BOARD}]))
    review = team.first.vote(team.api.submit(PLAN))
    assert not team.opens(PLAN)
    team.second.vote(review)  # the first moves over to the board's seat
    assert team.opens(PLAN)


def test_an_old_basis(team, one_short):
    team.first.vote(team.api.submit(OTHER))
    assert team.second.refusal(one_short) == "basis_moved"
    assert not team.opens(PLAN)
    assert not team.opens(OTHER)


def test_a_lapsed_vote_after_returning_to_the_old_plan(team):
    team.approved(PLAN)
    team.api.submit(OTHER)
    returned = team.api.submit(PLAN)
    assert [each["lapsed"] for each in returned["approval"]["votes"]] == ["new_revision"] * 2
    assert not team.opens(PLAN)


def test_a_vote_past_its_time_with_beat_stopped(team, wait):
    review = team.approved(PLAN)
    wait(days=7)
    assert team.api.gate(PLAN)["outcome"] == "waiting"
    assert team.api.review(review)["axes"]["authority"] == "expired"


def test_a_voter_who_left_the_role_and_came_back(team):
    team.approved(PLAN)
    change_user("owner-1", leave=["commerce"])
    change_user("owner-1", join=["commerce"])
    assert not team.opens(PLAN)


def test_another_target_environment_or_unit(team):
    team.publish(enforcing(mode="enforce"))
    team.approved(PLAN)
    for place in ({"target": "search"}, {"environment": "staging"}, {"unit": "db"}):
        assert team.api.gate(PLAN, **place)["code"] == "no_review"


def test_an_expired_exception_with_beat_stopped(team, wait):
    team.publish(enforcing(), rule("false"))
    team.approve(team.excuse(team.api.submit(PLAN), "the-rule", days=3))
    assert team.opens(PLAN)
    wait(days=3)
    assert team.api.gate(PLAN)["code"] == "violated"


@pytest.mark.parametrize(
    ("hour", "is_open"),
    [(1.99, True), (2, False), (5.5, False), (6.5, False), (10.99, False), (11, True)],
)
def test_a_freeze_across_a_daylight_saving_change(monkeypatch, request, hour, is_open):
    # New York's night of 3 November 2030 runs from 22:00 to 06:00 and is nine hours long.
    now = datetime(2030, 11, 3, int(hour), int(hour % 1 * 60), tzinfo=UTC)
    monkeypatch.setattr(timezone, "now", lambda: now)
    team = request.getfixturevalue("team")
    night = {"days": ["sat"], "from": "22:00", "to": "06:00", "timeZone": "America/New_York"}
    team.publish(enforcing(), intent("ChangeWindow", "night", type="freeze", **night))
    team.approved(PLAN)
    answer = team.api.gate(PLAN)
    assert answer["code"] == ("approved" if is_open else "window_closed")
    if hour == 1.99:
        assert answer["expires_at"] == "2030-11-03T02:00:00Z"


def test_a_rejected_plan_under_a_new_key(team):
    approved, other_key = team.approved(PLAN), team.api.submit(PLAN, key="second")
    team.third.vote(other_key, "reject", comment="Not this week.")
    assert team.api.gate(PLAN)["details"] == ["owner-3: Not this week."]
    assert team.first.refusal(team.api.submit(PLAN, key="third", unit="other")) == "rejected"
    assert team.first.try_act(approved, "withdrawals").status_code == 403
    assert team.architect.try_act(approved, "withdrawals").status_code == 403
    team.third.act(approved, "withdrawals")
    assert team.opens(PLAN)


def test_a_spent_decision(team):
    team.approved(PLAN)
    team.approved(PLAN, key="spare")
    team.approved(OTHER, key="next")
    assert [team.opens(each) for each in (PLAN, PLAN, OTHER)] == [True, True, True]
    assert team.api.gate(PLAN)["code"] == "spent"
    again = team.api.submit(PLAN)
    assert (again["revision"], team.opens(PLAN)) == (2, False)
    team.approve(again)
    assert [team.opens(each) for each in (PLAN, OTHER)] == [True, False]


def test_a_catalog_that_lowers_its_own_quorum(team, one_short):
    strict = [
        {"role": "owner", "quorum": 2},
        {"role": BOARD, "quorum": 2, "when": "impact.irreversible"},
    ]
    team.publish(enforcing(approvals=strict))
    for lax in (enforcing(quorum=1), profile(mode="observe")):
        assert team.publish(lax)["axes"]["authority"] == "approval_required"
    assert team.api.get("releases/")["catalog"]["release"]["number"] == 2
    team.first.vote(team.api.submit(PLAN))
    assert not team.opens(PLAN)


def test_a_graph_that_hands_the_target_to_another_group(team):
    friends = [Person(f"friend-{n}", "friends") for n in "12"]
    team.api.publish(component("search"))
    published = team.api.publish(component("checkout", owner="friends"))
    assert published["unconfirmed_owners"] == ["component:default/checkout"]
    review = team.api.submit(PLAN)
    assert [each.refusal(review) for each in friends] == ["no_role"] * 2
    team.publish(enforcing(), intent("Ownership", "moved", subject="checkout", owner="friends"))
    assert [each.refusal(team.api.submit(PLAN)) for each in friends] == [None] * 2


def test_the_review_row_edited_by_sql(team, one_short):
    real = Review.objects.get(pk=team.approved(OTHER, key="real")["id"].removeprefix("REV-"))
    forged = {
        name: getattr(real, name) for name in ("authority", "decision", "votes", "seats", "grounds")
    }
    Review.objects.filter(key="pr-1").update(**forged)
    assert not team.opens(PLAN)
    Review.objects.filter(key="real").update(digest=one_short["digest"])
    assert not team.opens(PLAN)


def test_an_event_edited_by_sql(team, one_short):
    tamper("evidence_event", "UPDATE {table} SET data = replace(data, 'owner-1', 'owner-2')")
    assert team.api.gate(PLAN)["code"] == "record_damaged"


def test_observation_mode(team):
    review = team.api.submit(PLAN, environment="staging")
    assert team.first.refusal(review) == "observation_only"
    assert team.api.gate(PLAN, environment="staging")["code"] == "observation_only"
    team.approved(PLAN)
    team.publish(profile(mode="observe"))
    assert team.api.gate(PLAN)["code"] == "observation_only"


@pytest.mark.parametrize("actor", ["", "nobody-we-know"])
def test_an_unknown_actor(team, actor):
    review = team.api.submit(PLAN, actor=actor)
    assert (reasons(review), team.first.refusal(review)) == (["actor_unknown"], "blocked")
    named = team.api.submit(PLAN, actor="OWNER-1")
    assert (reasons(named), team.first.refusal(named)) == ([], "own_change")


def test_a_volatile_value_that_breaks_a_rule(team):
    team.publish(enforcing(volatile=["commit"]), rule("after.commit != 'dirty'"))
    team.approved(log_group(commit="a1"))
    assert team.api.gate(log_group(commit="dirty"))["code"] == "file_differs"
    assert team.opens(log_group(commit="b2"))
