"""Cost: the estimate against the target's budget."""

from collections.abc import Iterator
from functools import partial

from evidence.formats.catalog import CostObjective
from evidence.formats.change import Change
from evidence.formats.observations import Content, Cost
from evidence.ontology.context import Context
from evidence.sources.needs import Need
from governance.judgment.case import Assessment
from governance.judgment.specialists.inquiry import Inquiry, assessment, objectives


def inquiries(change: Change, context: Context) -> Iterator[Inquiry]:
    if change.format != "kubernetes":  # nothing prices manifests
        for objective in objectives(context, CostObjective):
            yield Inquiry(Need("cost", None, objective.spec.subject), partial(_conclude, objective))


def _conclude(objective: CostObjective, cost: Content | None) -> Assessment:
    budget = objective.spec
    if not isinstance(cost, Cost):
        return assessment("cost", objective)
    if cost.currency != budget.currency:
        return assessment(
            "cost", objective, None, "unclear", given=cost.currency, currency=budget.currency
        )
    increase = cost.monthly - (cost.previous or 0)
    margin = 1 - cost.monthly / budget.monthly
    if increase <= 0:  # a change is not to blame for an overrun that it does not add to
        margin = max(margin, 0)
    if budget.max_increase is not None and increase > budget.max_increase:
        margin = min(margin, budget.max_increase / increase - 1)
    figures = {"monthly": cost.monthly, "increase": increase, "budget": budget.monthly}
    return assessment("cost", objective, margin, "unknown", currency=cost.currency, **figures)
