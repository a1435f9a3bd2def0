"""The scenario branch: the graph as it would be with the change applied.

The branch is the slice plus a diff, so the release itself is never touched.
"""

from collections import defaultdict

from msgspec import Struct

from evidence.formats.change import Change, Resource
from evidence.formats.graph import Entity, Link
from evidence.formats.values import Value
from evidence.ontology.context import Context, GraphSlice, tag_values
from governance.judgment.case import Holdings, ScenarioDiff


class Branch(Struct):
    entities: list[Entity]
    links: list[Link]
    diff: ScenarioDiff


def branch(graph: GraphSlice | None, diff: ScenarioDiff) -> Branch:
    removed, broken = set(diff.removed_entities), set(diff.broken_links)
    return Branch(
        [entity for entity in (graph.entities if graph else ()) if entity.ref not in removed],
        [link for link in (graph.links if graph else ()) if link not in broken],
        diff,
    )


def diff_scenario(change: Change, context: Context) -> ScenarioDiff:
    graph = context.graph
    if graph is None or not graph.affected:
        return ScenarioDiff()
    holdings: dict[str, Holdings] = defaultdict(Holdings)
    for resource in change.resources:
        is_new = resource.imported or resource.action == "create"
        before = None if is_new else _holder(resource, resource.before, graph)
        after = _holder(resource, resource.after, graph)
        if before and before == after:
            holdings[before].changed.append(resource.address)
            continue
        if before:
            holdings[before].removed.append(resource.address)
        if after:
            holdings[after].added.append(resource.address)

    touched = set(graph.embodied.values())
    removed = touched & _destroyed_whole(change, graph)
    return ScenarioDiff(
        resources=dict(holdings),
        changed_entities=sorted(touched - removed),
        removed_entities=sorted(removed),
        broken_links=[each for each in graph.links if {each.source, each.target} & removed],
    )


def _holder(resource: Resource, attributes: Value, graph: GraphSlice) -> str | None:
    """The entity that a resource belongs to: the one it is, or is tagged for, or the target."""
    if attributes is None:
        return None
    if resource.address in graph.embodied:
        return graph.embodied[resource.address]
    values = tag_values(attributes, graph.service_tags) if graph.tagged else ()
    for value in sorted(filter(None, values)):
        if value in graph.tagged:
            return graph.tagged[value]
    return graph.affected[0]


def _destroyed_whole(change: Change, graph: GraphSlice) -> set[str]:
    """The entities whose every address is deleted. A plan cannot show that a module is empty."""
    deleted = {
        resource.address
        for resource in (change.resources if graph.embodied else ())
        if resource.action == "delete" and not resource.deposed
    }
    return {each.ref for each in graph.entities if deleted.issuperset(each.addresses or [""])}
