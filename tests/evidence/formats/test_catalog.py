import json

import jsonschema
import pytest
import yaml

from evidence.formats.errors import BadInput
from evidence.formats.estate import sort_documents
from evidence.formats.yaml_documents import Source
from evidence.ontology.starter_rules import read_whole_catalog, starter_rules
from tests.documents import profile, rule
from tests.judging import catalog_of
from tests.needs import ROOT

GOOD = """\
apiVersion: glitnir/v1
kind: ArchitectureConstraint
metadata: {name: backups}
spec:
  severity: high
  require: after.days >= 7
  message: Keep backups.
"""


@pytest.mark.parametrize(
    ("old", "new", "place", "said"),
    [
        ("severity", "severty", "c.yaml:5, spec.severty", "Did you mean `severity`?"),
        ("high", "High", "c.yaml:5, spec.severity", "critical, high, low, medium"),
        ("  message: Keep backups.\n", "", "c.yaml:4, spec", "message"),
        (">= 7", ">=", "c.yaml:6, spec.require", "Syntax error"),
        ("after.days >= 7", "!after.public", "c.yaml:6, spec.require", "quotes"),
        ("after.days >= 7", "! after.public", "c.yaml:6, spec.require", "quotes"),
        ("glitnir/v1", "glitnr/v1", "c.yaml:1, apiVersion", "glitnir/v1"),
        ("apiVersion", "apiversion", "c.yaml:1, apiversion", "apiVersion"),
        ("ArchitectureConstraint", "Constraint", "c.yaml:2, kind", "ArchitectureConstraint"),
        ("severity: high", "types: [&a x, &a y]\n  severity: hi", "c.yaml:6, spec.severity", "low"),
        ("  severity", "  types: []\n  severity", "c.yaml:5, spec.types", "length"),
        ("backups.\n", f"backups.\n---\n{GOOD}", "c.yaml:11, metadata.name", "c.yaml:1"),
    ],
)
def test_a_mistake_is_refused_with_file_line_and_field(old, new, place, said):
    with pytest.raises(BadInput) as caught:
        read_whole_catalog(sort_documents([Source("c.yaml", GOOD.replace(old, new))]).catalog)
    assert caught.value.place == place
    assert said in caught.value.cause + caught.value.fix


def test_starter_rules_stay_in_force_until_the_profile_says_otherwise():
    starters = set(starter_rules())
    assert set(catalog_of(rule("true")).rules) == starters | {"the-rule"}
    assert set(catalog_of(rule("true"), profile(starterRules=False)).rules) == {"the-rule"}
    but_one = catalog_of(profile(starterRules={"except": ["aws-logs-expire"]}))
    assert set(but_one.rules) == starters - {"aws-logs-expire"}
    with pytest.raises(BadInput, match="no starter rule named `logs`"):
        catalog_of(profile(starterRules={"except": ["logs"]}))


def test_the_published_schema_is_current_and_fits_the_examples(cli):
    schema = json.loads((ROOT / "docs/catalog.schema.json").read_text())
    assert schema == json.loads(cli("schema").stdout)
    for document in yaml.safe_load_all((ROOT / "examples/estate/catalog.yaml").read_text()):
        jsonschema.validate(document, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(rule("true", severty="high"), schema)
