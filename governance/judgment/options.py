"""What could be done about a change. Doing nothing is always among the options."""

from datetime import datetime

from governance.judgment.case import Assessment, Effect, Option, OptionName, Reason
from governance.judgment.reasons import EFFECTS

# Soft objectives do not remove an option: weighing them is the arbiter's work.
_WEIGHED = ("objective_at_risk", "drill_proposed")
# A spent error budget grows back and a drill can be run. Waiting makes nothing cheaper or larger.
_MENDED_BY_WAITING = ("observer", "resilience")


def options_for(
    reasons: list[Reason], assessments: list[Assessment], opens_at: datetime | None, now: datetime
) -> list[Option]:
    """Best for delivery first, and the baseline last."""
    objectives = [each for each in assessments if each.specialist != "recovery"]
    awaited = list(filter(_is_awaited, objectives))
    codes = [reason.code for reason in reasons if reason.code not in _WEIGHED]
    conditions = [code for code in codes if EFFECTS[code] == "conditional"]
    blockers = [code for code in codes if code not in conditions]
    if all(
        _is_awaited(each) for each in objectives if each.protected and each.standing == "broken"
    ):
        blockers = [code for code in blockers if code != "objective_broken"]
    closed = [] if opens_at == now else ["window_closed"]
    later = opens_at if closed else None

    as_is = tuple(map(_effect, objectives))
    options = [_option("apply_now", codes + closed, as_is)]
    if later:
        options.append(_option("apply_in_next_window", codes, as_is, later))
    if conditions or awaited:
        mended = tuple(_effect(each, _is_awaited(each)) for each in objectives)
        named = (*conditions, *(each.objective for each in awaited))
        removed = blockers + (closed if opens_at is None else [])
        options.append(_option("apply_after_conditions", removed, mended, later, named))
    return [*options, _option("no_action", [], ())]


def _option(
    name: OptionName,
    removed_by: list[str],
    effects: tuple[Effect, ...],
    at: datetime | None = None,
    conditions: tuple[str, ...] = (),
) -> Option:
    return Option(name, not removed_by, tuple(removed_by), effects, at, conditions)


def _is_unmet(assessment: Assessment) -> bool:
    return assessment.standing in ("broken", "unproven")


def _is_awaited(assessment: Assessment) -> bool:
    return _is_unmet(assessment) and assessment.specialist in _MENDED_BY_WAITING


def _effect(assessment: Assessment, is_mended: bool = False) -> Effect:
    if is_mended or not _is_unmet(assessment):
        standing = "met" if is_mended else assessment.standing
        return Effect(assessment.objective, assessment.specialist, standing, 0.0)
    shortfall = 1.0 if assessment.margin is None else min(1.0, -assessment.margin)
    harm = round(shortfall * assessment.weight, 9)
    return Effect(assessment.objective, assessment.specialist, assessment.standing, harm)
