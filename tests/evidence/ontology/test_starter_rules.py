import pytest
import yaml

from evidence.ontology.starter_rules import starter_rules
from tests.judging import judged
from tests.needs import ROOT, shared
from tests.plans import plan, resource

EXAMPLES = {
    name: examples
    for path in (ROOT / "tests/evidence/ontology/rule_examples").iterdir()
    for name, examples in yaml.safe_load(path.read_text()).items()
}


def results(name, kind, attributes):
    if "create" in starter_rules()[name].actions:
        change = resource(f"{kind}.a", attributes)
    else:
        change = resource(f"{kind}.a", before=attributes, actions=["delete"])
    case = judged(plan(change))
    assert case.coverage.covered == 1
    return [finding.result for finding in case.findings if finding.rule == name]


@pytest.mark.parametrize("name", starter_rules())
def test_each_rule_passes_and_fails_its_examples(name):
    examples = EXAMPLES[name]
    assert examples["pass"]
    assert examples["fail"]
    for kind in starter_rules()[name].types:
        for attributes in examples["pass"]:
            assert results(name, kind, attributes) == [], attributes
        for attributes in examples["fail"]:
            assert results(name, kind, attributes) == ["fail"], attributes


def test_no_rule_errors_on_a_corpus_plan():
    for path in shared("corpus/terraform").rglob("*.json"):
        if "errored" not in path.name:
            findings = judged(path.read_bytes()).findings
            assert [each for each in findings if each.result == "error" or each.secret] == []
