"""What could be done about a change. Doing nothing is always among the options."""

from governance.judgment.case import Option, OptionName, Reason
from governance.judgment.reasons import EFFECTS


def options_for(reasons: list[Reason]) -> list[Option]:
    codes = tuple(reason.code for reason in reasons)
    blockers = tuple(code for code in codes if EFFECTS[code] != "conditional")
    conditions = tuple(code for code in codes if EFFECTS[code] == "conditional")
    options = [Option("no_action", True), Option("apply_now", not codes, codes)]
    if conditions:
        options.append(Option("apply_after_conditions", not blockers, blockers or conditions))
    return options


def recommend(options: list[Option]) -> OptionName:
    """A change is proposed for a purpose, so any eligible way to apply it beats the baseline."""
    ways = (each.name for each in options if each.eligible and each.name != "no_action")
    return next(ways, "no_action")
