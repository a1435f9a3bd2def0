"""Whatever happens in whatever order, the gate agrees with a far simpler model."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, settings, stateful
from hypothesis import strategies as st

from governance.reviews.audit import verify
from tests.api import work_off_jobs
from tests.documents import component
from tests.plans import log_group
from tests.reports import sarif

KEYS, PLANS = st.sampled_from("ab"), st.sampled_from([30, 60])
VOTERS = ["engineer", "first", "second", "architect"]


def test_the_gate_opens_exactly_when_two_owners_approved_what_stands(team, monkeypatch):
    api, start, opened = team.api, timezone.now(), []

    class Board(stateful.RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.savepoint, self.days, self.ticks = transaction.savepoint(), 0, 0
            monkeypatch.setattr(timezone, "now", self.now)
            self.reviews, self.last_passed, self.has_kiosk = {}, None, None
            self.publish(False)

        def now(self):
            self.ticks += 1
            return start + timedelta(days=self.days, milliseconds=self.ticks)

        @stateful.initialize()
        def one_approved_and_one_not(self):
            for key, days in (("a", 30), ("b", 60)):
                self.submit(key, days)
            self.both_vote("a")

        @stateful.rule(key=KEYS, days=PLANS)
        def submit(self, key, days):
            model, shown = self.reviews.get(key), api.submit(log_group(days), key=key)
            if not model or model["plan"] != days or model["spent"]:
                model = {"plan": days, "votes": {}, "spent": False, "scans": set()}
            self.reviews[key] = model | {"shown": shown}

        @stateful.rule(key=KEYS, tool=st.sampled_from("xy"))
        def attach(self, key, tool):
            model = self.reviews[key]
            api.attach(model["shown"], sarif(tool=tool))
            if tool not in model["scans"]:
                model["votes"], model["scans"] = {}, model["scans"] | {tool}

        @stateful.rule(has_kiosk=st.booleans())
        def publish(self, has_kiosk):
            api.publish(
                component("checkout"),
                component("kiosk", dependsOn=["component:checkout"] * has_kiosk),
            )
            for model in self.reviews.values():
                api.call("POST", f"reviews/{model['shown']['id']}/refetch/")
                model["votes"] = model["votes"] if has_kiosk == self.has_kiosk else {}
            self.has_kiosk = has_kiosk

        @stateful.rule(key=KEYS, voter=st.sampled_from(VOTERS), looks_again=st.booleans())
        def vote(self, key, voter, looks_again):
            model = self.reviews[key]
            current = api.review(model["shown"])
            seen = current if looks_again else model["shown"]
            if getattr(team, voter).try_vote(seen).status_code == 201:
                assert voter in ("first", "second")
                assert seen["basis"] == current["basis"]
                model["votes"][voter] = self.days

        @stateful.rule(key=KEYS)
        def both_vote(self, key):
            for voter in ("first", "second"):
                self.vote(key, voter, looks_again=True)

        @stateful.rule(beat_runs=st.booleans())
        def wait(self, beat_runs):
            self.days += 4
            self.publish(self.has_kiosk)  # keeps the graph fresh
            if beat_runs:
                work_off_jobs()

        @stateful.rule(days=PLANS)
        def gate(self, days):
            expected = any(
                model["plan"] == days
                and not model["spent"]
                and sum(self.days - cast < 7 for cast in model["votes"].values()) == 2
                for model in self.reviews.values()
            )
            assert team.opens(log_group(days)) == expected
            opened.append(expected)
            if expected and days != self.last_passed:
                for model in self.reviews.values():
                    model["spent"] |= model["plan"] == self.last_passed
                self.last_passed = days

        def teardown(self):
            try:
                for days in (30, 60, 30):
                    self.gate(days)
                assert verify().problems == []
            finally:
                transaction.savepoint_rollback(self.savepoint)

    quick = settings(
        max_examples=25, stateful_step_count=15, suppress_health_check=list(HealthCheck)
    )
    stateful.run_state_machine_as_test(Board, settings=quick)
    assert set(opened) == {True, False}
