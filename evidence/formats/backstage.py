"""Reads Backstage descriptor files into a graph. Only the fields that judgment uses are kept."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct, field

from evidence.formats.errors import BadInput
from evidence.formats.graph import Entity, Graph, Link, LinkType, parse_reference
from evidence.formats.language import gettext as _
from evidence.formats.locations import unfollowed
from evidence.formats.shapes import convert
from evidence.formats.yaml_documents import Document

KINDS = {"api", "component", "domain", "group", "location", "resource", "system", "user"}

# Field: the link it makes, the kind that a bare name has, and whether it points at the entity.
_RELATIONS: dict[str, tuple[LinkType, str | None, bool]] = {
    "dependsOn": ("dependsOn", None, False),
    "dependencyOf": ("dependsOn", None, True),
    "consumesApis": ("consumes", "api", False),
    "providesApis": ("provides", "api", False),
    "subcomponentOf": ("subcomponentOf", "component", False),
    "system": ("partOf", "system", False),
    "domain": ("partOf", "domain", False),
    "subdomainOf": ("partOf", "domain", False),
}


class _Annotations(Struct):
    addresses: str = field(default="", name="glitnir/addresses")


class _Metadata(Struct):
    name: str
    namespace: str = "default"
    annotations: _Annotations | None = None


class _Spec(Struct, rename="camel"):
    type: str | None = None
    lifecycle: str | None = None
    owner: str | None = None
    system: str | None = None
    domain: str | None = None
    subdomain_of: str | None = None
    subcomponent_of: str | None = None
    depends_on: list[str] | None = None
    dependency_of: list[str] | None = None
    consumes_apis: list[str] | None = None
    provides_apis: list[str] | None = None


class _Descriptor(Struct, rename="camel"):
    api_version: Literal["backstage.io/v1alpha1", "backstage.io/v1beta1"]
    kind: str
    metadata: _Metadata
    spec: _Spec | None = None


def read_graph(documents: Sequence[Document], paths: Sequence[str]) -> Graph:
    """`paths` are all the files that were given, among which each Location must find its own."""
    entities: dict[str, tuple[Entity, Document]] = {}
    links: set[Link] = set()
    locations = []
    for document in documents:
        descriptor = convert(document, _Descriptor, "bad_graph")
        if descriptor.kind.lower() == "location":
            locations.append(document)
            continue
        entity = _entity(descriptor, document)
        __, first = entities.setdefault(entity.ref, (entity, document))
        if first.value != document.value:
            raise _duplicate(entity, first, document)
        links.update(_links(entity, descriptor.metadata.namespace.lower(), document))
    return Graph(
        [entities[ref][0] for ref in sorted(entities)],
        sorted(links),
        unfollowed(locations, paths),
    )


def _entity(descriptor: _Descriptor, document: Document) -> Entity:
    metadata, spec = descriptor.metadata, descriptor.spec or _Spec()
    name = f"{descriptor.kind}:{metadata.namespace}/{metadata.name}"
    namespace = metadata.namespace.lower()
    owner = spec.owner and _reference(spec.owner, "group", namespace, document, "spec", "owner")
    addresses = metadata.annotations.addresses.split(",") if metadata.annotations else []
    return Entity(
        ref=_reference(name, "component", namespace, document, "metadata", "name"),
        owner=owner or "",
        type=spec.type or "",
        lifecycle=spec.lifecycle or "",
        addresses=tuple(sorted(filter(None, map(str.strip, addresses)))),
    )


def _links(entity: Entity, namespace: str, document: Document) -> Iterator[Link]:
    spec = document.value.get("spec") or {}
    for name, given in spec.items():
        if name not in _RELATIONS:
            continue
        link_type, kind, inward = _RELATIONS[name]
        for text in [given] if type(given) is str and given else given or ():
            other = _reference(text, kind, namespace, document, "spec", name)
            yield (
                Link(other, link_type, entity.ref) if inward else Link(entity.ref, link_type, other)
            )


def _reference(text: str, kind: str | None, namespace: str, document: Document, *path: str) -> str:
    try:
        return parse_reference(text, kind, namespace)
    except BadInput as error:
        raise error.within(document.place(path)) from None


def _duplicate(entity: Entity, first: Document, second: Document) -> BadInput:
    return BadInput(
        "bad_graph",
        _("%(ref)s is also defined, differently, at %(place)s.")
        % {"ref": entity.ref, "place": first.place()},
        _("Keep one of the two, or rename one. Names ignore letter case."),
        second.place(["metadata", "name"]),
    )
