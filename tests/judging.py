"""Judges a plan by rules alone, as `glitnir check` does."""

from datetime import UTC, datetime

from evidence.formats.estate import sort_documents
from evidence.formats.yaml_documents import Source
from evidence.ontology.context import Context, slice_catalog
from evidence.ontology.in_force import InForce
from evidence.ontology.starter_rules import read_whole_catalog
from evidence.sources.bundle import Bundle
from governance.judgment.judge import judge
from tests.documents import as_yaml
from tests.plans import read

NOW = datetime(2030, 1, 1, tzinfo=UTC)


def catalog_of(*documents):
    source = Source("catalog.yaml", as_yaml(*documents))
    return InForce(read_whole_catalog(sort_documents([source]).catalog), NOW)


def judged(content, *documents, environment="production", base=None):
    change = read(content, base=base)
    context = Context(None, environment, slice_catalog(catalog_of(*documents), change))
    return judge(change, context, Bundle(), NOW)


def codes(case):
    return [reason.code for reason in case.reasons]
