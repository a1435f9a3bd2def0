"""The impact envelope, and the approvals that a change of that impact calls for."""

from collections.abc import Iterator

from evidence.formats.catalog import ServiceObjective
from evidence.formats.cel.expression import APPROVAL, FALSE, compile_condition
from evidence.formats.change import Change
from evidence.formats.intent import Bound
from evidence.ontology.context import Context
from governance.judgment.case import Coverage, Impact, Loss, Requirement

# What an approval's `when` can read of the envelope.
_MEASURES = ("affected", "owners", "resources", "destroyed", "irreversible")


def losses(change: Change, context: Context) -> list[Loss]:
    return [
        Loss(
            each.label,
            each.action,
            each.replaced_for,
            routine=each.action == "replace" and each.type in context.catalog.routine_types,
        )
        for each in change.resources
        if (each.action == "delete" or each.action == "replace") and change.format != "catalog"
    ]


def envelope(change: Change, context: Context, destroyed: list[Loss], coverage: Coverage) -> Impact:
    graph, procedure = context.graph, context.intent.procedure
    # Applying the old configuration again brings back neither data nor a command that has run.
    runs_something = bool(change.invocations) or any(
        each.provisioners or each.action == "other" for each in change.resources
    )
    return Impact(
        affected=graph.affected if graph else [],
        owners=sorted({each.owner for each in graph.entities if each.owner}) if graph else [],
        resources=coverage.changed,
        destroyed=len(destroyed),
        irreversible=runs_something or any(not loss.routine for loss in destroyed),
        action_type=context.intent.action_type,
        stop_conditions=procedure.stop_conditions if procedure else (),
        rollback=procedure.rollback if procedure else None,
        blast_radius=procedure.blast_radius if procedure else None,
        expected_effects=(
            *(procedure.expected_effects if procedure else ()),
            *_objectives_kept(context),
        ),
    )


def _objectives_kept(context: Context) -> Iterator[Bound]:
    """Whatever else a change is for, each affected service is expected to keep its target."""
    for objective in context.intent.objectives:
        if isinstance(objective, ServiceObjective) and (query := objective.spec.indicator):
            yield Bound(query.source, query.query, objective.metadata.name, objective.spec.target)


def requirements(context: Context, impact: Impact) -> list[Requirement]:
    variables = {
        "impact": {name: getattr(impact, name) for name in _MEASURES},
        "environment": context.environment or "",
    }
    quorums: dict[str, int] = {}
    for approval in context.catalog.approvals:
        when = compile_condition(approval.when, APPROVAL) if approval.when else None
        # A `when` that errors applies: a mistake must not excuse anyone.
        if when is None or when.on_known(APPROVAL.bind(variables)) is not FALSE:
            quorums[approval.role] = max(approval.quorum, quorums.get(approval.role, 0))
    return [Requirement(*each) for each in quorums.items()] or [Requirement("owner", 1)]
