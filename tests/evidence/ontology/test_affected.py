from tests.documents import component, entity
from tests.plans import log_group, plan, resource


def affected(review):
    return [ref.replace(":default/", ":").removeprefix("component:") for ref in review["affected"]]


def test_the_target_and_all_that_depends_on_it_are_affected(shop):
    assert affected(shop.submit(log_group(), target="payments")) == [
        "payments",
        "checkout",
        "storefront",
    ]
    assert affected(shop.submit(log_group(), target="Component:Default/Storefront")) == [
        "storefront"
    ]


def test_dependence_runs_through_apis_subcomponents_and_cycles(api):
    api.publish(
        component("storage", subcomponentOf="archive", system="library"),
        component("archive", providesApis=["pages"], dependsOn=["component:reader"]),
        component("reader", consumesApis=["pages"]),
        component("neighbour", system="library"),
        entity("System", "library"),
    )
    chain = ["storage", "archive", "api:pages", "reader"]
    assert affected(api.submit(log_group(), target="storage")) == chain
    whole_system = affected(api.submit(log_group(), target="system:library"))
    assert set(whole_system) == {"system:library", "neighbour", *chain}


def test_tags_widen_the_set_and_never_narrow_it(shop):
    widened = shop.submit(log_group(tags={"Service": "Search"}))
    assert affected(widened) == ["checkout", "search", "storefront"]
    strange = shop.submit(log_group(tags={"service": "no such thing"}))
    assert (affected(strange), strange["evaluation"]) == (["checkout", "storefront"], "conformant")


def test_the_scenario_is_the_graph_with_the_change_applied(api):
    address = {"annotations": {"glitnir/addresses": "aws_db_instance.main"}}
    release = api.publish(
        entity("Resource", "db", address),
        entity("Resource", "another-modules-db", address),
        component("checkout", dependsOn=["resource:db"]),
        component("reports", dependsOn=["resource:db"]),
    )["graph"]
    review = api.submit(
        plan(
            resource("aws_db_instance.main", before={}, actions=["delete"]),
            resource("queue.new", {}),
            resource("queue.given_away", {"tags": {"service": "reports"}}, before={}),
        )
    )
    assert affected(review) == ["checkout", "reports", "resource:db"]
    scenario = api.get(f"reviews/{review['id']}/scenario/")
    assert [each["ref"] for each in scenario["entities"]] == review["affected"][:2]
    assert (scenario["links"], len(scenario["diff"]["broken_links"])) == ([], 2)
    assert scenario["diff"]["resources"] == {
        "resource:default/db": {"added": [], "changed": [], "removed": ["aws_db_instance.main"]},
        "component:default/checkout": {
            "added": ["queue.new"],
            "changed": [],
            "removed": ["queue.given_away"],
        },
        "component:default/reports": {"added": ["queue.given_away"], "changed": [], "removed": []},
    }
    assert api.get("releases/")["graph"]["release"] == release


def test_a_hidden_service_tag_needs_a_person(shop):
    review = shop.submit(log_group(tags={"service": "payments"}, token="payments"))
    assert [reason["code"] for reason in review["reasons"]] == ["service_tag_hidden"]
