"""The arbiter weighs eligible options when soft objectives pull against delivering the change."""

from governance.judgment.case import Arbitration, Option, OptionName

# What each option is worth for getting the change done, against an objective of weight 1.
DELIVERY: dict[OptionName, float] = {
    "apply_now": 1.0,
    "apply_in_next_window": 0.75,
    "apply_after_conditions": 0.5,
    "no_action": 0.0,
}
NEAR_TIE = 0.1


def recommend(options: list[Option]) -> tuple[OptionName | None, Arbitration | None]:
    eligible = [each for each in options if each.eligible]
    soonest = eligible[0]
    if not any(effect.harm for effect in soonest.effects):
        return soonest.name, None  # best on every count, so there is nothing to weigh
    arbitration = arbitrate(eligible)
    return arbitration.choice, arbitration


def arbitrate(eligible: list[Option]) -> Arbitration:
    scores = {
        each.name: round(DELIVERY[each.name] - sum(effect.harm for effect in each.effects), 9)
        for each in eligible
    }
    best, second = sorted(scores, key=lambda name: -scores[name])[:2]
    is_clear = round(scores[best] - scores[second], 9) >= NEAR_TIE
    return Arbitration(scores, best if is_clear else None)
