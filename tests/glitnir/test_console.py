import pytest
from django.utils import timezone

from evidence.ledger.jobs import due_jobs
from evidence.ledger.models import Job
from governance.accounts.users import add_user
from tests.documents import rule
from tests.plans import log_group, plan, resource

MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def reader(db, client):
    client.force_login(add_user("reader", "a-long-passphrase"))
    return client


def test_a_stranger_is_sent_to_sign_in_and_then_back(shop, client):
    page = shop.submit(log_group())["url"].removeprefix("http://testserver")
    sign_in = client.get(page, follow=True).redirect_chain[-1][0]
    assert sign_in.startswith("/accounts/login/")
    add_user("reader", "a-long-passphrase")
    assert client.post(sign_in, {"login": "reader", "password": "a-long-passphrase"}).url == page


def test_the_list_finds_a_review_by_key_or_number(shop, reader):
    wanted, other = shop.submit(log_group(), key="wanted"), shop.submit(log_group(), key="other")
    for term in ("wanted", wanted["id"]):
        page = reader.get("/admin/governance/review/", {"q": term}).text
        assert f">{wanted['id']}<" in page
        assert f">{other['id']}<" not in page


def test_the_page_explains_the_review_and_keeps_users_text_as_text(shop, reader):
    shop.publish(rule("after.name == ''", message=MARKUP))
    address = f'thing.a["{MARKUP}"]'
    change = resource(address, {"name": MARKUP}, before={}, actions=["delete", "create"])
    review = shop.submit(plan(change), key=MARKUP, actor=MARKUP, environment=MARKUP)
    page = reader.get(review["url"]).text
    for words in (review["verdict"], "Destroyed", "the-rule", "component:default/storefront"):
        assert words in page
    assert "&lt;script&gt;" in page
    assert MARKUP not in page + reader.get("/admin/governance/review/").text


def test_not_even_an_administrator_can_edit_add_or_delete(shop, client):
    review = shop.submit(log_group())
    client.force_login(add_user("admin", "a-long-passphrase", admin=True))
    assert client.post(review["url"], {"evaluation": "violated"}).status_code == 404
    assert client.post(review["url"].replace("change", "delete"), {"post": "1"}).status_code == 403
    assert client.get("/admin/governance/review/add/").status_code == 403
    assert client.get("/admin/governance/review/nonsense/change/").status_code == 404


@pytest.mark.parametrize(
    ("query", "status"), [("evaluation__exact=held", 200), ("key__regex=(", 400)]
)
def test_only_the_lists_own_filters_are_taken_from_the_address(reader, query, status):
    assert reader.get(f"/admin/governance/review/?{query}").status_code == status


def test_an_administrator_sees_dead_letters_and_retries_them(reader):
    dead = Job.objects.create(kind="poll", due_at=timezone.now(), dead=True, error="KeyError")
    assert reader.get("/admin/evidence/job/").status_code == 403
    reader.force_login(add_user("admin", "a-long-passphrase", admin=True))
    assert "KeyError" in reader.get("/admin/evidence/job/").text
    reader.post("/admin/evidence/job/", {"action": "retry", "_selected_action": dead.pk})
    assert dead in due_jobs()
