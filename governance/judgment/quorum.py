"""Whether votes fill every seat. A person who holds several roles still fills only one."""

from collections.abc import Collection, Sequence
from typing import NamedTuple


class Bench(NamedTuple):
    role: str
    quorum: int
    voters: Collection[str]


def seat(benches: Sequence[Bench]) -> dict[str, str]:
    """The role in which each voter counts, with as many seats filled as can be."""
    seats = [bench for bench in benches for _ in range(bench.quorum)]
    taken: dict[str, int] = {}

    def fill(index: int, tried: set[str]) -> bool:
        for voter in sorted(seats[index].voters):
            if voter not in tried:
                tried.add(voter)
                # Someone already seated may move over, if another can take their place.
                if voter not in taken or fill(taken[voter], tried):
                    taken[voter] = index
                    return True
        return False

    for index in range(len(seats)):
        fill(index, set())
    return {voter: seats[index].role for voter, index in sorted(taken.items())}


def is_full(benches: Sequence[Bench]) -> bool:
    """No seats is never a quorum."""
    return 0 < sum(bench.quorum for bench in benches) == len(seat(benches))
