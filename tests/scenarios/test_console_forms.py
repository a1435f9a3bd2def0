"""Each of the console's forms, filled in by a real browser."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.documents import as_yaml, component, rule
from tests.live import Install
from tests.needs import program
from tests.plans import log_group
from tests.team import BOARD, enforcing

PLAN, URGENT = log_group(), log_group(60)


@pytest.fixture
def install(tmp_path):
    with Install(tmp_path) as install:
        install.serve()
        install.publish(component("checkout"))
        yield install


@pytest.fixture
def page_of(install):
    def signed_in(name, *groups):
        install.signed_in(name, *groups)
        page = browser.new_page()
        page.goto(f"{install.url}/admin/")
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill("a-long-passphrase")
        press(page, "Sign in")
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        yield signed_in


def press(page, button):
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()


def test_people_excuse_approve_reject_and_override_a_change(install, page_of):
    engineer, owner = page_of("engineer"), page_of("owner", "commerce")
    architect, on_call = page_of("architect", BOARD), page_of("on-call", "emergency")
    (install.folder / "catalog.yaml").write_text(as_yaml(enforcing(quorum=1), rule("false")))
    published = json.loads(install.run("publish", "catalog.yaml", "--format=json").stdout)
    architect.goto(published["review"]["url"])
    press(architect, "Approve")

    url = install.submit(PLAN, "excused")[1]["url"]
    engineer.goto(url)
    engineer.get_by_text("Ask for an exception").click()
    engineer.get_by_role("checkbox").last.check()
    for label in ("Reason", "Compensating controls", "Residual risk"):
        engineer.get_by_label(label).fill("<b>As agreed.</b>")
    engineer.get_by_label("Ends at").fill(f"{datetime.now(UTC) + timedelta(days=3):%Y-%m-%d}")
    press(engineer, "Ask for the exception")
    expect(engineer.get_by_text("<b>As agreed.</b>")).to_have_count(3)
    assert install.gate(PLAN)["code"] == "violated"
    architect.goto(url)
    press(architect, "Approve the exception")

    owner.goto(url)
    press(owner, "Reject")
    assert install.gate(PLAN)["code"] == "rejected"
    press(owner, "Withdraw the rejection")
    owner.get_by_label("Conditions").fill("Watch the logs.")
    press(owner, "Approve")
    assert install.gate(PLAN)["conditions"] == ["Watch the logs."]

    on_call.goto(install.submit(URGENT, "urgent")[1]["url"])
    on_call.get_by_text("Open the gate in an emergency").click()
    on_call.get_by_label("What is the emergency?").fill("Orders are failing.")
    press(on_call, "Open the gate")
    assert install.gate(URGENT)["code"] == "emergency"
