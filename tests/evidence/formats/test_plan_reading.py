import csv
import gzip
import io
import json
import tracemalloc

import msgspec
import pytest

from evidence.formats import limits
from evidence.formats.change import Counts
from evidence.formats.content import read_content
from evidence.formats.errors import BadInput, TooLarge
from evidence.formats.values import UNKNOWN
from tests.needs import shared
from tests.plans import plan, read, resource

SIMPLE = plan(resource("thing.a", {"name": "결제"}))
OTHER = plan(resource("thing.b", {"name": "other"}))


def refusal(content):
    with pytest.raises(BadInput) as caught:
        read(read_content(io.BytesIO(content).read))
    return caught.value


def test_every_corpus_plan_gives_its_counts():
    folder = shared("corpus/terraform")
    rows = list(csv.DictReader((folder / "EXPECTED.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) == len(list(folder.rglob("*.json")))
    for row in rows:
        content = (folder / row["file"]).read_bytes()
        if "errored" in row["file"]:
            assert refusal(content).code == "errored_plan"
        else:
            assert read(content).counts() == msgspec.convert(row, Counts, strict=False), row["file"]


def test_every_corpus_state_file_is_named_as_one():
    files = list(shared("corpus/terraform-state").iterdir())
    assert {refusal(file.read_bytes()).code for file in files} == {"state_file"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_any_unicode_encoding_reads_alike(encoding):
    text = json.dumps(json.loads(SIMPLE), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert read(text.encode(encoding)) == read(SIMPLE)


@pytest.mark.parametrize(
    "wrapped",
    [
        b"[command]/bin/terraform show -json tfplan\n%b\n::debug::exitcode: 0\n" % SIMPLE,
        b"%b%%0A\n::set-output name=stdout::%b\n" % (SIMPLE, SIMPLE),
        b"10:00:01 STDOUT [app] tofu: %b\r\n" % SIMPLE,
    ],
)
def test_a_plan_among_log_lines_reads_alike(wrapped):
    assert read(wrapped) == read(SIMPLE)


def test_several_plans_are_one_change_in_any_order():
    change = read(SIMPLE + b"\n" + OTHER)
    assert change.counts() == Counts(create=2)
    assert change == read(OTHER + b"\n" + SIMPLE + b"\n")


@pytest.mark.parametrize(
    ("content", "code", "place"),
    [
        (b" \n", "empty_file", ""),
        (b"PK\x03\x04\xff\xfe", "binary_plan", ""),
        (b'{"encrypted_data": "AA=="}', "binary_plan", ""),
        (b'{"@level":"info"}\n{"@level":"info"}\n', "log_stream", "line 1"),
        (b'{"version":4,"serial":2,"resources":[]}', "state_file", ""),
        (b'{"format_version":"1.0"}', "state_file", ""),
        (b'{"name":"a package"}', "not_a_plan", ""),
        (b"[]", "not_a_plan", "$"),
        (b"Terraform will perform the following actions:\n", "not_json", ""),
        (b'{\n  "format_version": "1.2",,\n}', "not_json", "line 2, column 27"),
        (b'{\n  "format_version": "1.2",\n', "cut_off", "line 2, column 27"),
        (SIMPLE + b"\n" + OTHER[:4], "cut_off", "line 2, column 5"),
        (SIMPLE + b"\n10:00 ERROR unit db failed\n", "errored_plan", "line 2"),
        (SIMPLE + b"\ntime=1 level=error msg=failed\n", "errored_plan", "line 2"),
        (SIMPLE + b"\nERRO[0003] failed\n", "errored_plan", "line 2"),
        (SIMPLE + b"\n##[error]Process completed\n", "errored_plan", "line 2"),
        (plan(resource_changes=None, planned_values={"address": "a"}), "not_a_plan", ""),
        (plan(errored=True), "errored_plan", "$.errored"),
        (plan(format_version="2.0"), "unsupported_format", "$.format_version"),
        (plan({"address": "thing.a"}), "not_a_plan", "$.resource_changes[0]"),
        (b'{"format_version": "\xb0\xe1"}', "bad_encoding", "byte 20"),
        (gzip.compress(SIMPLE, mtime=0)[:-9], "bad_gzip", ""),
    ],
)
def test_bad_input_names_its_cause_and_place(content, code, place):
    error = refusal(content)
    assert (error.code, error.place) == (code, place)
    assert error.fix


def test_a_plan_cut_off_anywhere_is_refused():
    assert all(refusal(SIMPLE[:end]) for end in range(len(SIMPLE)))


@pytest.mark.parametrize("depth", [limits.MAX_DEPTH + 1, 100_000])
def test_deep_nesting_is_refused(depth):
    content = plan(resource("thing.a", {"value": "@"})).replace(b'"@"', b"[" * depth + b"]" * depth)
    assert refusal(content).code == "too_deep"


def test_the_resource_limit_is_exact(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RESOURCES", 3)
    resources = [resource(f"thing.a[{index}]", {}) for index in range(4)]
    assert read(plan(*resources[:3])).counts() == Counts(create=3)
    assert refusal(plan(*resources)).code == "too_many_resources"
    assert refusal(plan(*resources[:2]) + b"\n" + plan(*resources[2:])).code == "too_many_resources"


def test_a_gzip_bomb_is_refused_in_little_memory():
    bomb = gzip.compress(b" " * limits.MEGABYTE) * 300
    tracemalloc.start()
    try:
        assert isinstance(refusal(bomb), TooLarge)
        assert tracemalloc.get_traced_memory()[1] < 80 * limits.MEGABYTE
    finally:
        tracemalloc.stop()


def test_a_large_gzip_file_below_the_limit_is_read_whole():
    zipped = gzip.compress(b" " * limits.MEGABYTE) * 40 + gzip.compress(SIMPLE)
    assert read(read_content(io.BytesIO(zipped).read)) == read(SIMPLE)


def test_unknowns_are_put_in_place_and_nulls_left_out():
    after = {"blocks": [{}], "ids": ["a", None], "unset": None}
    unknown = {"id": True, "blocks": [{"port": True}], "ids": [False, True], "tags": {}}
    (only,) = read(plan(resource("thing.a", after, after_unknown=unknown))).resources
    assert only.after == {"id": UNKNOWN, "blocks": [{"port": UNKNOWN}], "ids": ["a", UNKNOWN]}


def test_only_what_changes_is_kept():
    same = {"before": {"n": 1}, "actions": ["no-op"]}
    change = read(
        plan(
            resource("thing.untouched", {"n": 1}, **same),
            resource("thing.moved", {"n": 1}, previous_address="thing.old", **same),
            resource("thing.imported", {"n": 1}, importing={"id": "i"}, **same),
            resource("data.thing.read", {}, actions=["read"], mode="data"),
        )
    )
    assert [each.address for each in change.resources] == ["thing.imported", "thing.moved"]
    assert change.counts() == Counts()
