"""Capacity: whether a workload that shrinks still has room for its measured use."""

import re
from collections.abc import Iterator
from functools import partial
from math import prod

from evidence.formats.catalog import ServiceObjective
from evidence.formats.change import Change, Resource
from evidence.formats.intent import Capacity
from evidence.formats.observations import Content, Measurement
from evidence.formats.values import UNKNOWN, Value
from evidence.formats.workloads import per_replica, replicas
from evidence.ontology.context import Context
from evidence.sources.needs import measurement
from governance.judgment.case import Assessment
from governance.judgment.specialists.inquiry import Inquiry, assessment, objectives


def inquiries(change: Change, context: Context) -> Iterator[Inquiry]:
    for objective in objectives(context, ServiceObjective):
        capacity = objective.spec.capacity
        for resource in change.resources if capacity else ():
            if (
                capacity
                and _is_the_workload(resource, capacity)
                and _may_shrink(resource, capacity)
            ):
                count, each = _size(resource.type, resource.after, capacity)
                provided = None if count is None or each is None else count * each
                name, subject = f"{objective.metadata.name}.use", objective.spec.subject
                need = measurement(name, subject, capacity.use, context.intent)
                conclude = partial(_conclude, objective, capacity, provided)
                yield Inquiry(None if provided is None else need, conclude)


def _is_the_workload(resource: Resource, capacity: Capacity) -> bool:
    without_namespace = f"{resource.type}/{resource.address.rpartition('/')[2]}"
    names = (
        resource.address,
        resource.moved_from,
        without_namespace,
        re.sub(r"\[[^][]*\]$", "", resource.address),
    )
    return capacity.workload in names and not resource.deposed and resource.action != "forget"


def _size(kind: str, attributes: Value, capacity: Capacity) -> tuple[float | None, float | None]:
    if attributes is None:
        return 0, 0
    return replicas(kind, attributes), per_replica(kind, attributes, capacity.measure)


def _may_shrink(resource: Resource, capacity: Capacity) -> bool:
    if resource.before is None or resource.action == "keep":
        return False
    old, new = (_size(resource.type, side, capacity) for side in (resource.before, resource.after))
    if resource.before == UNKNOWN:
        return True
    if (old[0] is None) != (new[0] is None) or (old[1] is None) != (new[1] is None):
        return True
    # What neither side states, such as replicas left to an autoscaler, stays as it was.
    before, after = (prod(1 if each is None else each for each in size) for size in (old, new))
    return after < before


def _conclude(
    objective: ServiceObjective, capacity: Capacity, provided: float | None, use: Content | None
) -> Assessment:
    if provided is None:
        return assessment("capacity", objective, None, "unclear", workload=capacity.workload)
    if not isinstance(use, Measurement):
        return assessment("capacity", objective)
    allowed = provided * capacity.max_utilization
    margin = 1 - use.value / allowed if allowed else -1 if use.value else 0
    return assessment(
        "capacity",
        objective,
        max(margin, -1),
        workload=capacity.workload,
        measure=capacity.measure,
        use=use.value,
        provided=provided,
        limit=capacity.max_utilization,
    )
