import pytest

from governance.judgment import judge, reasons
from governance.reviews.audit import rebuild_reviews, verify
from governance.reviews.models import Review
from tests.api import work_off_jobs
from tests.documents import rule
from tests.plans import log_group
from tests.storage import tamper


@pytest.fixture
def history(shop, wait):
    shop.submit(log_group(30, password="hunter2-s3cr3t"))
    shop.submit(log_group(60))
    shop.publish(rule("after.retention_in_days < 50"))
    work_off_jobs()
    wait(days=31)
    return shop.submit(log_group(), key="later")


def test_an_untouched_record_holds(history):
    audit = verify()
    assert (audit.problems, audit.reviews, audit.replayed) == ([], 2, 4)


@pytest.mark.parametrize(
    ("table", "statement", "said"),
    [
        ("event", "UPDATE {table} SET data = replace(data, 'engineer', 'other')", "been altered"),
        ("event", "UPDATE {table} SET data = '' WHERE sequence = 6", "cannot be replayed"),
        ("event", "DELETE FROM {table} WHERE sequence = 3", "#3 is missing"),
        ("event", "DELETE FROM {table} WHERE sequence > 13", "differs from its log"),
        ("event", "DELETE FROM {table} WHERE stream LIKE 'review%'", "differs from its log"),
        ("fact", "DELETE FROM {table} WHERE kind = 'Case'", "which is missing"),
        ("fact", "UPDATE {table} SET body = (SELECT body FROM {table} LIMIT 1)", "been altered"),
        ("publication", "DELETE FROM {table} WHERE catalog <> ''", "catalog releases"),
    ],
)
def test_tampering_is_found(history, table, statement, said):
    tamper(f"evidence_{table}", statement)
    assert said in "\n".join(verify().problems)


def test_an_edited_or_deleted_row_is_found_and_rebuilt(history, shop):
    Review.objects.filter(key="later").update(evaluation="conformant", authority="approved")
    Review.objects.filter(key="pr-1").delete()
    first, second = verify().problems
    assert first.endswith("is in the log, but has no row")
    assert second.endswith("differs from its log in: evaluation, authority")
    assert rebuild_reviews() == 2
    assert (verify().problems, shop.review(history)) == ([], history)


def test_replay_finds_a_judge_that_changed_without_saying_so(history, monkeypatch):
    monkeypatch.setitem(reasons.EFFECTS, "graph_stale", "conditional")
    assert "does not come out the same" in verify().problems[0]
    monkeypatch.setattr(judge, "VERSION", judge.VERSION + 1)
    audit = verify()
    assert (audit.problems, audit.other_versions) == ([], 4)
