"""The observer, before the change: how much error budget each affected service has left."""

from collections.abc import Iterator
from functools import partial

from evidence.formats.catalog import ServiceObjective
from evidence.formats.change import Change
from evidence.formats.observations import Content, Measurement
from evidence.ontology.context import Context
from evidence.sources.needs import measurement
from governance.judgment.case import Assessment
from governance.judgment.specialists.inquiry import Inquiry, assessment, objectives


def inquiries(change: Change, context: Context) -> Iterator[Inquiry]:
    for objective in objectives(context, ServiceObjective):
        spec = objective.spec
        if spec.target is not None:
            need = measurement(
                objective.metadata.name, spec.subject, spec.indicator, context.intent
            )
            # Prometheus extrapolates each counter apart, so their ratio can pass 1 by a little.
            need = need._replace(plausible=(0, 1.01))
            yield Inquiry(need, partial(_conclude, objective, spec.target))


def _conclude(objective: ServiceObjective, target: float, share: Content | None) -> Assessment:
    if not isinstance(share, Measurement):
        return assessment("observer", objective)
    left = 1 - (1 - min(share.value, 1)) / (1 - target)
    margin = left - objective.spec.min_budget
    return assessment("observer", objective, margin, measured=share.value, target=target, left=left)
