import pytest

from evidence.ledger import jobs
from evidence.ledger.models import Event, Fact, Job
from governance.reviews import refresh
from governance.reviews.audit import verify
from tests.api import reasons, work_off_jobs
from tests.documents import availability, metrics, profile, rule
from tests.plans import log_group
from tests.providers import vector


@pytest.fixture
def later(shop, provider, wait):
    """Publishes an objective; then lets minutes pass, with the worker running."""
    shop.publish(metrics(maxAge="4m"), availability(), profile(evidenceAttempts=3))

    def later(minutes=0):
        work_off_jobs()
        for _ in range(minutes):
            wait(minutes=1)
            work_off_jobs()

    later()
    return later


def test_polling_does_not_grow_the_log_while_the_conclusion_stands(shop, provider, later):
    provider.body = vector(0.999)
    review = shop.submit(log_group())
    later()
    good, stored = shop.review(review), (Event.objects.count(), Fact.objects.count())
    for share in (0.999, 0.9991, 0.9985):
        provider.body = vector(share)
        later(6)
    assert len(provider.requests) == 10
    assert (shop.review(review), (Event.objects.count(), Fact.objects.count())) == (good, stored)

    provider.body = vector(0.5)
    later(2)
    bad = shop.review(review)
    assert (reasons(bad), bad["basis"]) == (["objective_at_risk"], review["basis"])
    assert verify().problems == []


def test_reviews_share_one_question_and_a_fresh_answer_needs_no_wait(shop, provider, later):
    provider.body = vector(0.999)
    waiting = [shop.submit(log_group(), key=key) for key in "abc"]
    later()
    assert [reasons(shop.review(each)) for each in waiting] == [[], [], []]
    assert reasons(shop.submit(log_group(), key="d")) == []
    assert len(provider.requests) == 1


def test_attempts_are_bounded_until_someone_asks_again(shop, provider, later):
    provider.status = 503
    review = shop.submit(log_group())
    later(30)
    held = shop.review(review)
    assert (reasons(held), held["axes"]["evidence"]) == (["provider_unavailable"], "unavailable")
    assert "metrics: HTTP 503" in held["reasons"][0]["message"]
    assert len(provider.requests) == 3
    provider.status, provider.body = 200, vector(0.999)
    assert shop.call("POST", f"reviews/{review['id']}/refetch/").status_code == 202
    later()
    assert reasons(shop.review(review)) == []


def test_a_failed_poll_holds_nothing_until_the_last_answer_ages_out(shop, provider, later):
    provider.body = vector(0.999)
    review = shop.submit(log_group())
    later()
    provider.status = 500
    later(3)
    assert reasons(shop.review(review)) == []
    later(1)
    assert reasons(shop.review(review)) == ["provider_unavailable", "evidence_stale"]


def test_polling_ends_with_the_last_open_review(shop, provider, later, wait):
    provider.body = vector(0.999)
    shop.submit(log_group())
    later()
    wait(days=15)
    later()
    assert (len(provider.requests), list(Job.objects.values_list("kind", flat=True))) == (
        1,
        ["turning_point"],
    )


def test_a_backlog_turns_away_only_what_would_add_to_it(shop, later, settings):
    settings.MAX_BACKLOG = 1
    for key in "12":
        jobs.enqueue("refresh", key)
    refusal = shop.try_submit(log_group())
    assert (refusal.status_code, refusal["Retry-After"]) == (429, "5")
    assert shop.try_publish(rule("true")).status_code == 429
    assert shop.try_submit(log_group(), target="search").status_code == 201
    later()
    assert shop.try_submit(log_group()).status_code == 201


def test_a_release_is_worked_off_in_batches_past_a_review_that_fails(shop, monkeypatch):
    monkeypatch.setattr(refresh, "BATCH", 2)
    reviews = [shop.submit(log_group(), key=key) for key in "abcde"]
    reconsider = refresh.reconsider
    monkeypatch.setattr(
        refresh, "reconsider", lambda each: 1 / (each.key != "d") and reconsider(each)
    )
    shop.publish(rule("false"))
    assert shop.review(reviews[0])["evaluation"] == "conformant"
    work_off_jobs()
    verdicts = [shop.review(each)["evaluation"] for each in reviews]
    assert verdicts == ["violated", "violated", "violated", "conformant", "violated"]
    assert Job.objects.get(kind="refresh").error == "ZeroDivisionError"


def test_asking_again_reopens_an_old_review(shop, provider, later, wait):
    provider.body = vector(0.999)
    review = shop.submit(log_group())
    wait(days=15)
    later()
    shop.call("POST", f"reviews/{review['id']}/refetch/")
    later()
    assert reasons(shop.review(review)) == []
