"""The basis: what a person saw when they formed a view of a review."""

from evidence.formats.digests import digest


def basis_of(review: str, revision: int, case: str) -> str:
    # The revision is in it, so that a return to an earlier plan is still a new basis.
    return digest([review, revision, case])
