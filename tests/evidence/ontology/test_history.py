from datetime import timedelta
from urllib.parse import quote

from django.utils import timezone

from tests.api import reasons, work_off_jobs
from tests.documents import budget, component, intent, rule
from tests.plans import log_group


def names(view):
    return [each["ref"].partition("/")[2] for each in view["entities"]]


def test_the_graph_is_walked_both_ways_as_of_any_release_or_moment(shop):
    then = quote(timezone.now().isoformat())
    shop.publish(component("checkout"), component("kiosk", dependsOn=["component:checkout"]))
    assert names(shop.get("graph/?entity=checkout")) == ["checkout", "kiosk"]
    for as_of in ("release=1", f"at={then}"):
        assert names(shop.get(f"graph/?entity=checkout&{as_of}")) == ["checkout", "storefront"]
    down = shop.get("graph/?entity=storefront&direction=dependencies&release=1")
    assert (names(down), len(down["links"])) == (["storefront", "checkout", "payments"], 2)
    assert [shop.get(f"graph/?release=1&limit={n}")["truncated"] for n in (3, 4)] == [True, False]
    assert shop.call("GET", "graph/?release=3").json()["code"] == "unknown_release"
    assert shop.call("GET", "graph/?entity=payments").status_code == 404
    assert shop.call("GET", "graph/?at=2001-01-01").status_code == 404


def test_intent_comes_into_force_and_lapses_by_itself(shop, wait):
    start, end = ((timezone.now() + timedelta(days=days)).isoformat() for days in (1, 2))
    shop.publish(rule("false", effectiveFrom=start, effectiveUntil=end))
    review = shop.submit(log_group())
    seen = []
    for _ in range(3):
        work_off_jobs()
        seen.append(reasons(shop.review(review)))
        wait(days=1)
    assert seen == [[], ["rule_failed"], []]


def test_one_name_can_have_a_version_for_each_period(api):
    api.publish(budget(effectiveUntil="2040-01-01"), budget(monthly=5, effectiveFrom="2040-01-01"))
    for query, monthly in (("", 1000), ("?at=2040-01-01", 5)):
        (document,) = api.get(f"catalog/{query}")["documents"]
        assert document["spec"]["monthly"] == monthly


def test_the_catalog_outranks_the_graph_on_ownership(shop):
    shop.publish(intent("Ownership", "moved", subject="Storefront", owner="Discovery"))
    owners = shop.submit(log_group())["impact"]["owners"]
    assert owners == ["group:default/commerce", "group:default/discovery"]
