"""Recovery, before the change: whether there is a way back, and in time."""

from evidence.formats.catalog import RecoveryObjective
from evidence.formats.durations import parse_duration
from evidence.formats.intent import Rollback
from evidence.ontology.context import Context
from governance.judgment.case import Assessment, Impact, Standing
from governance.judgment.specialists.inquiry import objectives


def assess(context: Context, impact: Impact) -> list[Assessment]:
    """It needs no evidence. An action type or a recovery objective calls for it."""
    limits = [each.spec.rto for each in objectives(context, RecoveryObjective)]
    if not limits and impact.action_type is None:
        return []
    rollback, rto = impact.rollback or Rollback(), min(limits, key=parse_duration, default=None)
    figures: dict[str, float | str] = {}
    if impact.irreversible and not rollback.runbook:
        figures = {"lacks": "runbook"}  # no command brings back what was destroyed
    elif impact.action_type and not rollback.command and not rollback.runbook:
        figures = {"lacks": "rollback"}
    elif rto and rollback.takes and parse_duration(rollback.takes) > parse_duration(rto):
        figures = {"lacks": "time", "takes": rollback.takes, "rto": rto}
    name = impact.action_type or "rollback"
    standing: Standing = "unproven" if figures else "met"
    return [Assessment("recovery", name, context.target or "", standing, figures=figures)]
