"""A graph release, indexed for walking."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from evidence.formats.graph import Entity, Graph, Link


class Walk(NamedTuple):
    reached: list[str]
    links: list[Link]
    truncated: bool


def supports(link: Link) -> tuple[str, str]:
    """The link as (what is relied on, what relies on it)."""
    # An API stands on its provider, and a component on its subcomponents.
    if link.type in ("provides", "subcomponentOf"):
        return link.source, link.target
    return link.target, link.source


class Topology:
    def __init__(self, graph: Graph) -> None:
        self.unfollowed = graph.unfollowed
        self.entities: dict[str, Entity] = {entity.ref: entity for entity in graph.entities}
        # A change to a system is a change to its parts, so `partOf` is walked like `dependsOn`.
        self._dependents: dict[str, list[Link]] = defaultdict(list)
        self._dependencies: dict[str, list[str]] = defaultdict(list)
        for link in graph.links:
            relied_on, relying = supports(link)
            self._dependents[relied_on].append(link)
            if link.type != "partOf":
                self._dependencies[relying].append(relied_on)

    def nearby(self, ref: str) -> list[str]:
        """The entity, what it directly relies on, and its parts if it is a system."""
        parts = [link.source for link in self._dependents.get(ref, ()) if link.type == "partOf"]
        return [ref, *self._dependencies.get(ref, ()), *parts]

    def dependents(self, starts: Iterable[str], bound: int) -> Walk:
        """The starts and all that relies on them, nearest first, up to `bound` entities."""
        queue = list(dict.fromkeys(starts))
        if len(queue) > bound:
            return Walk(queue[:bound], [], truncated=True)
        seen = set(queue)
        links: list[Link] = []
        for ref in queue:
            for link in self._dependents.get(ref, ()):
                relying = supports(link)[1]
                if relying not in seen:
                    if len(queue) == bound:
                        return Walk(queue, links, truncated=True)
                    seen.add(relying)
                    queue.append(relying)
                links.append(link)
        return Walk(queue, links, truncated=False)
