"""Who may vote on a review, and what its votes add up to."""

from typing import NamedTuple

from msgspec import convert

from evidence.formats.catalog import BOARD
from evidence.ontology.context import Context
from governance.accounts.roles import group_of, members
from governance.judgment.case import Case
from governance.judgment.decision import Vote
from governance.judgment.quorum import Bench, is_full
from governance.reviews.models import Review


class Role(NamedTuple):
    name: str
    group: str
    quorum: int
    holders: dict[str, set[str]]  # each who may fill it, with the memberships by which they may
    fell_back: bool


def roles_for(case: Case, context: Context, barred: set[str]) -> list[Role]:
    def eligible(group: str) -> dict[str, set[str]]:
        return {name: {held} for name, held in members(group).items() if name not in barred}

    roles = []
    for need in case.approvals:
        group = group_of(need.role, context.owner)
        holders = eligible(group) if group else {}
        if fell_back := len(holders) < need.quorum and group != BOARD:
            for name, held in eligible(BOARD).items():
                holders[name] = holders.get(name, set()) | held
        roles.append(Role(need.role, group, need.quorum, holders, fell_back))
    return roles


def votes_of(review: Review) -> list[Vote]:
    return convert(review.votes, list[Vote])


def to_accept(case: Case) -> tuple[str, ...]:
    """What can turn up after a vote without moving its basis, and a voter has to have seen."""
    unmet = (each.objective for each in case.assessments if each.standing in ("broken", "unproven"))
    return tuple(sorted({*unmet, *case.exceptions}))


def standing_votes(review: Review, case: Case) -> list[Vote]:
    """The approvals that count now. One that has not seen an objective break waits, unlapsed."""
    return [
        vote
        for vote in votes_of(review)
        if vote.verdict == "approve"
        and not vote.lapsed
        and set(to_accept(case)) <= set(vote.accepted)
    ]


def benches(roles: list[Role], votes: list[Vote]) -> list[Bench]:
    def fills(vote: Vote, role: Role) -> bool:
        return role.name in vote.roles and not role.holders.get(vote.voter, set()).isdisjoint(
            vote.memberships
        )

    return [
        Bench(role.name, role.quorum, [each.voter for each in votes if fills(each, role)])
        for role in roles
    ]


def can_be_decided(roles: list[Role]) -> bool:
    return is_full([Bench(role.name, role.quorum, role.holders) for role in roles])
