"""Reads a set of Kubernetes manifests into a `Change`, by comparing it with the set before."""

import base64
import binascii
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Struct, structs

from evidence.formats import limits, volatile
from evidence.formats.change import Change, ChangeFile, KeptObject, ManifestSet, Resource
from evidence.formats.digests import digest, fingerprint
from evidence.formats.errors import BadInput
from evidence.formats.language import gettext as _
from evidence.formats.redaction import Copies, Redactor
from evidence.formats.shapes import convert
from evidence.formats.values import UNKNOWN, Value
from evidence.formats.yaml_documents import Document, Source, core_scalar, read_documents

# Kubernetes reads YAML 1.1, where `privileged: yes` is true and `0644` is octal.
_BOOLEANS = {
    spelling: value
    for value, words in ((True, ("y", "yes", "on")), (False, ("n", "no", "off")))
    for word in words
    for spelling in (word, word.title(), word.upper())
}
_INTEGER = re.compile(
    r"[-+]?(?:(0[0-7_]{1,20})|0x[\da-fA-F_]{1,15}|0o[0-7_]{1,20}|[1-9][\d_]{0,17})"
)
_COPY = re.compile(r" \(\d+\)$")
# What the cluster writes, and so says nothing about the desired state.
_SERVER_FIELDS = [
    "status",
    *(f"metadata.{name}" for name in ("uid", "resourceVersion", "generation", "selfLink")),
    *(f"metadata.{name}" for name in ("creationTimestamp", "managedFields")),
    "metadata.annotations.kubectl.kubernetes.io/last-applied-configuration",
    "metadata.annotations.deployment.kubernetes.io/revision",
]

# Given the digest of a set, finds the one to compare it with.
DefaultBase = Callable[[str], ManifestSet | None]


class _Metadata(Struct, rename="camel"):
    name: str | None = None
    generate_name: str | None = None
    namespace: str | None = None


class _Object(Struct, rename="camel"):
    api_version: Annotated[str, Meta(pattern=r"^([\w.-]+/)?v\d\w*$")]
    kind: Annotated[str, Meta(pattern=r"^[A-Z]\w*$")]
    metadata: _Metadata


def read_manifests(
    text: str,
    base: str | None,
    key: bytes,
    volatile_paths: Sequence[str],
    default_base: DefaultBase,
) -> ChangeFile:
    """The digest is of the whole set alone: the same set is the same desired state on any base."""
    redactor = Redactor(key)

    def kept(source: Source) -> dict[str, KeptObject]:
        # Unchanged objects are cleaned too: a changed one may hold a copy of their secrets.
        return {
            address: KeptObject(
                _clean(manifest, redactor),
                fingerprint(key, manifest),
                fingerprint(key, [address, volatile.without(manifest, volatile_paths)]),
            )
            for address, manifest in sorted(_objects(source, source.path == "base").items())
        }

    after = kept(Source("manifests", text))
    desired_state = digest([each.imprint for each in after.values()])
    before = default_base(desired_state)
    if base is not None:
        given = kept(Source("base", base))
        before = ManifestSet(_hiding_nothing(given, before.objects, after) if before else given)
    copies = Copies(redactor)
    for each in [*after.values(), *(before.objects.values() if before else ())]:
        each.manifest = copies.hide(each.manifest)
    resources = list(_compare(dict(before.objects) if before else None, after))
    touched = {each.address for each in resources}
    change = Change(
        desired_state,
        resources,
        format="kubernetes",
        base_unknown=before is None,
        untouched={address: each for address, each in after.items() if address not in touched},
    )
    return ChangeFile(change, "kubernetes", ManifestSet(after))


def _hiding_nothing(
    given: dict[str, KeptObject], passed: dict[str, KeptObject], after: dict[str, KeptObject]
) -> dict[str, KeptObject]:
    """A given base can show more changes than the set that last passed does, but never fewer."""
    return passed | {
        address: each
        for address, each in given.items()
        if address not in after or after[address].imprint != each.imprint
    }


def on_same_base(reviewed: Change, given: ManifestSet) -> Change:
    """The change that `given`, a set with the reviewed digest, makes to the reviewed base."""
    objects = given.objects
    resources = [
        structs.replace(each, after=objects[each.address].manifest)
        if each.address in objects
        else each
        for each in reviewed.resources
    ]
    resources += _compare(
        dict(reviewed.untouched), {address: objects[address] for address in reviewed.untouched}
    )
    return structs.replace(reviewed, resources=resources)


def _compare(
    base: dict[str, KeptObject] | None, after: dict[str, KeptObject]
) -> Iterator[Resource]:
    before = base or {}
    for address in [each for each in before if _COPY.search(each) and each not in after]:
        # A definition was dropped, not the object; and it is the last one that had been applied.
        before[_COPY.sub("", address)] = before.pop(address)
    for address in sorted(before.keys() | after.keys()):
        old, new, kind = before.get(address), after.get(address), address.split("/")[0]
        if old and not new:
            yield Resource(address, kind, "delete", old.manifest, None, old.imprint)
        elif new and not old:
            yield Resource(
                address,
                kind,
                "create",
                UNKNOWN if base is None else None,
                new.manifest,
                new.imprint,
            )
        elif old and new and old.exact != new.exact:
            imprint = b"" if old.imprint == new.imprint else new.imprint
            yield Resource(address, kind, "update", old.manifest, new.manifest, imprint)


def _clean(manifest: Value, redactor: Redactor) -> Value:
    if manifest and manifest["kind"] == "Secret" and type(data := manifest.get("data")) is dict:
        for name, encoded in data.items():
            with suppress(binascii.Error, ValueError, TypeError):
                redactor.hide_entry(name, base64.b64decode(encoded).decode().strip())
    return redactor.clean(manifest)


def _objects(source: Source, may_be_empty: bool) -> dict[str, Value]:
    documents = [
        each
        for each in read_documents(source, _scalar)
        if each.value is not None and not _is_helm_chatter(each.value)
    ]
    if documents and documents[-1].tagged:
        cause = _("YAML reads a value that opens with `!` as a tag.")
        raise BadInput("bad_manifest", cause, _("Put the value in quotes."), documents[-1].tagged)
    if not documents and not may_be_empty:
        fix = _("Check the command that rendered them. To delete everything, send an empty List.")
        raise BadInput("empty_file", _("The manifests hold no object."), fix)
    found: dict[str, Value] = {}
    copies = Counter[str]()
    for document in (item for each in documents for item in _items(each)):
        address, manifest = _address(document), volatile.without(document.value, _SERVER_FIELDS)
        copies[address] += 1
        # kubectl applies each definition of an object in turn, so each is judged.
        found[f"{address} ({copies[address]})" if copies[address] > 1 else address] = manifest
        if len(found) > limits.MAX_RESOURCES:
            raise limits.too_many_resources()
    return found


def _is_helm_chatter(value: Value) -> bool:
    """Helm prints these two lines ahead of a chart that it pulled from a registry."""
    return type(value) is dict and value.keys() == {"Pulled", "Digest"}


def _items(document: Document) -> Iterator[Document]:
    value = document.value
    if type(value) is dict and str(value.get("kind")).endswith("List") and "items" in value:
        items = convert(document.part("items"), list[Value] | None, "bad_manifest")  # type: ignore[arg-type]
        for index in range(len(items or ())):
            yield from _items(document.part("items", index))
    else:
        yield document


def _address(document: Document) -> str:
    """`Kind/namespace/name`, where a kind from outside Kubernetes itself is `Kind.group`."""
    manifest = convert(document, _Object, "bad_manifest")
    group, metadata = manifest.api_version.rpartition("/")[0], manifest.metadata
    if group in ("glitnir", "backstage.io", "openslo"):
        cause = _("This is a graph or catalog document, not a change.")
        raise BadInput("bad_manifest", cause, _("Use `glitnir publish`."), document.place())
    name = metadata.name or (metadata.generate_name and f"{metadata.generate_name}*")
    if not name:
        cause, place = _("The object has no name."), document.place(["metadata"])
        raise BadInput("bad_manifest", cause, _("Give it `metadata.name`."), place)
    is_built_in = "." not in group or group.endswith(".k8s.io")
    kind = manifest.kind if is_built_in else f"{manifest.kind}.{group}"
    return "/".join(filter(None, [kind, metadata.namespace, name]))


def _scalar(text: str) -> Value:
    if text in _BOOLEANS:
        return _BOOLEANS[text]
    if number := _INTEGER.fullmatch(text):
        with suppress(ValueError):
            return int(text.replace("_", ""), 8 if number[1] else 0)
    return core_scalar(text)
