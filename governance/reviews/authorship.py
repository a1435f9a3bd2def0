"""Who is behind a desired state. It follows the digest, so a new key does not shed it."""

from collections.abc import Iterable
from typing import NamedTuple

from governance.accounts.roles import accounts_named
from governance.reviews.models import Authorship, Review


class Authors(NamedTuple):
    actors: list[str]  # who sent it
    names: set[str]  # those, and all who wrote it or an earlier revision of it


def authors_of(review: Review) -> Authors:
    rows = Authorship.objects.filter(
        digest=review.digest, target=review.target, environment=review.environment
    )
    pairs = list(rows.order_by("pk").values_list("actor", "names"))
    return Authors([actor for actor, _ in pairs], {name for _, names in pairs for name in names})


def has_known_actor(authors: Authors, automations: Iterable[str]) -> bool:
    declared = {name.lower() for name in automations}
    return any(each.lower() in declared for each in authors.actors) or bool(
        accounts_named(authors.actors)
    )


def record_authors(
    review: Review, actor: str, names: Iterable[str], automations: Iterable[str]
) -> None:
    """Sending known content again makes nobody an author, unless nobody known has sent it yet."""
    known = authors_of(review)
    if actor not in known.actors and not (known.actors and has_known_actor(known, automations)):
        Authorship.objects.create(
            digest=review.digest,
            target=review.target,
            environment=review.environment,
            actor=actor,
            names=sorted(filter(None, {actor, *names})),
        )
