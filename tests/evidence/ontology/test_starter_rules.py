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
    if "pod." in starter_rules()[name].require:
        attributes = {"spec": attributes}
        attributes = attributes if kind == "Pod" else {"spec": {"template": attributes}}
        attributes = {"spec": {"jobTemplate": attributes}} if kind == "CronJob" else attributes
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


def test_an_attribute_left_to_the_provider_holds_no_bucket_up():
    def evaluation(expressions):
        block = {"address": "aws_s3_bucket.a", "expressions": expressions}
        bucket = resource("aws_s3_bucket.a", {}, after_unknown={"acl": True})
        return judged(
            plan(bucket, configuration={"root_module": {"resources": [block]}})
        ).evaluation

    assert evaluation({}) == "conformant"
    assert evaluation({"acl": {"references": ["other.a.acl"]}}) == "conditional"


def test_no_rule_errors_on_a_corpus_file():
    for path in [
        *shared("corpus/terraform").rglob("*.json"),
        *shared("corpus/kubernetes").iterdir(),
    ]:
        if "errored" not in path.name:
            findings = judged(path.read_bytes()).findings
            assert [each for each in findings if each.result == "error" or each.secret] == []
