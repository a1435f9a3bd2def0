"""The impact envelope, and the approvals that a change of that impact calls for."""

from msgspec import structs

from evidence.formats.cel.expression import APPROVAL, FALSE, compile_condition
from evidence.formats.change import Change
from evidence.ontology.context import Context
from governance.judgment.case import Coverage, Impact, Loss, Requirement


def losses(change: Change, context: Context) -> list[Loss]:
    return [
        Loss(
            each.label,
            each.action,
            each.replaced_for,
            routine=each.action == "replace" and each.type in context.catalog.routine_types,
        )
        for each in change.resources
        if each.action == "delete" or each.action == "replace"
    ]


def envelope(change: Change, context: Context, destroyed: list[Loss], coverage: Coverage) -> Impact:
    graph = context.graph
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
    )


def requirements(context: Context, impact: Impact) -> list[Requirement]:
    variables = {"impact": structs.asdict(impact), "environment": context.environment or ""}
    quorums: dict[str, int] = {}
    for approval in context.catalog.approvals:
        when = compile_condition(approval.when, APPROVAL) if approval.when else None
        # A `when` that errors applies: a mistake must not excuse anyone.
        if when is None or when.on_known(APPROVAL.bind(variables)) is not FALSE:
            quorums[approval.role] = max(approval.quorum, quorums.get(approval.role, 0))
    return [Requirement(*each) for each in quorums.items()] or [Requirement("owner", 1)]
