"""Resilience: whether a recent drill proves the recovery objectives. It never runs one."""

from collections.abc import Iterator
from functools import partial

from evidence.formats.catalog import RecoveryObjective
from evidence.formats.change import Change
from evidence.formats.durations import parse_duration
from evidence.formats.observations import Content, Drill
from evidence.ontology.context import Context
from evidence.sources.needs import Need
from governance.judgment.case import Assessment
from governance.judgment.specialists.inquiry import Inquiry, assessment, objectives


def inquiries(change: Change, context: Context) -> Iterator[Inquiry]:
    for objective in objectives(context, RecoveryObjective):
        spec = objective.spec
        # Where the objective is soft, people may accept going ahead before the drill.
        max_age = parse_duration(spec.drill_every)
        need = Need("drill", None, spec.subject, max_age=max_age, holds=spec.protected)
        yield Inquiry(need, partial(_conclude, objective))


def _conclude(objective: RecoveryObjective, drill: Content | None) -> Assessment:
    spec = objective.spec
    goals = {"rto": spec.rto, "rpo": spec.rpo}
    if not isinstance(drill, Drill):
        return assessment(
            "resilience", objective, None, "unproven", every=spec.drill_every, **goals
        )
    margin = min(_margin(drill.recovered_in, spec.rto), _margin(drill.data_lost, spec.rpo))
    took = {"recovered_in": drill.recovered_in, "data_lost": drill.data_lost}
    return assessment("resilience", objective, margin, "unknown", **goals, **took)


def _margin(taken: str, allowed: str) -> float:
    used, limit = parse_duration(taken), parse_duration(allowed)
    return 1 - used / limit if limit else -1 if used else 0
