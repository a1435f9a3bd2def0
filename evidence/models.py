"""Django looks for models here; each feature keeps its own."""

from evidence.ledger.models import Event, Fact, Job
from evidence.ontology.models import Publication

__all__ = ["Event", "Fact", "Job", "Publication"]
