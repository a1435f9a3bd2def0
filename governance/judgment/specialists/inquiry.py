"""What a specialist asks, and how it concludes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from evidence.formats.catalog import AnyObjective
from evidence.formats.observations import Content
from evidence.ontology.context import Context
from evidence.sources.needs import Need
from governance.judgment.case import Assessment, Specialist, Standing

O = TypeVar("O", bound=AnyObjective)  # noqa: E741


class Inquiry(NamedTuple):
    """`conclude` is given the content of one item that answers the need, or None."""

    need: Need | None
    conclude: Callable[[Content | None], Assessment]


def objectives(context: Context, kind: type[O]) -> Sequence[O]:
    return [each for each in context.intent.objectives if isinstance(each, kind)]


def assessment(
    specialist: Specialist,
    objective: AnyObjective,
    margin: float | None = None,
    otherwise: Standing = "unknown",
    **figures: float | str,
) -> Assessment:
    """`margin` is the share of the objective's allowance that is left; below zero, it is broken."""
    spec = objective.spec
    # Rounded, so that arithmetic on floats cannot break an objective that is met exactly.
    margin = None if margin is None else round(margin, 9)
    standing = otherwise if margin is None else "broken" if margin < 0 else "met"
    name = objective.metadata.name
    return Assessment(
        specialist, name, spec.subject, standing, spec.protected, spec.weight, margin, figures
    )
