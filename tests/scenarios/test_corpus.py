"""Real files through the API, and what the database holds afterwards."""

import yaml

from governance.reviews.audit import verify
from tests.needs import CANARY, bench_plan, shared
from tests.storage import everything_stored


def test_every_corpus_plan_is_stored_and_replays(shop):
    for path in shared("corpus/terraform").rglob("*.json"):
        status = shop.try_submit(path.read_bytes(), key=path.name).status_code
        assert status == (422 if "errored" in path.name else 201), path.name
    assert verify().problems == []


def test_the_canary_is_in_no_row_even_unpacked(shop):
    shop.publish(*yaml.safe_load_all(shared("bench/rules.yaml").read_text()))
    shop.submit(bench_plan(500))
    stored = everything_stored()
    assert b"db.t3.medium" in stored
    assert CANARY.encode() not in stored
