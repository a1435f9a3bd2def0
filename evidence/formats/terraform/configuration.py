"""What only a plan's `configuration` shows: where unknown values come from, and provisioners."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from evidence.formats.digests import fingerprint
from evidence.formats.secret_signs import is_secret_name
from evidence.formats.terraform.document import Module, ModuleCall, Plan, ResourceBlock
from evidence.formats.terraform.masks import marks_any
from evidence.formats.values import UNKNOWN, Value

INSTANCE_KEY = re.compile(r'\[(?:\d+|"(?:[^"\\]|\\.)*+")\]')
# Provider settings that differ from run to run, or whose effect shows in each resource's values.
_NOT_DESIRED_STATE = {"client_certificate", "session_name", "default_tags", "default_labels"}


class Scope:
    """One module of the configuration, in which references can be followed to their sources."""

    def __init__(self, key: bytes, call: ModuleCall, parent: "Scope | None") -> None:
        self.key = key
        self._call = call
        self._parent = parent
        self._sources: dict[str, bytes] = {}
        # Names of variables; only the root module has any.
        self.volatile: set[str] = set()
        self.credentials: set[str] = set()
        self.module: Module = call.module
        self.children = {
            name: Scope(key, child, self) for name, child in self.module.module_calls.items()
        }

    def walk(self, prefix: str = "") -> Iterator[tuple[str, "Scope"]]:
        yield prefix, self
        for name, child in self.children.items():
            yield from child.walk(f"{prefix}module.{name}.")

    def argument(self, name: str) -> Value:
        """The expression that a variable is given, by the module's caller or by the user."""
        if name in (self._call.expressions or {}):
            return (self._call.expressions or {})[name]
        declared = self.module.variables.get(name)
        return {"constant_value": declared.default if declared else None}

    def resolve(self, expression: Value) -> Value:
        """The expression, with each reference bound to what stands behind it."""
        if type(expression) is list:
            return [self.resolve(item) for item in expression]
        if type(expression) is not dict or "constant_value" in expression:
            return expression
        if names := _references(expression):
            return {name: self._source(name) for name in _most_specific(names)}
        return {name: self.resolve(item) for name, item in expression.items()}

    def _source(self, reference: str) -> bytes:
        # Kept as a fingerprint, so that modules which share sources are each resolved once.
        if reference not in self._sources:
            self._sources[reference] = b""  # ends a cycle
            self._sources[reference] = fingerprint(self.key, self._follow(reference))
        return self._sources[reference]

    def _follow(self, reference: str) -> Value:
        match INSTANCE_KEY.sub("", reference).split("."):
            case ["local", *_]:
                # The plan does not show what a local is made of, so any variable could be in it.
                names = {*self.module.variables, *(self._call.expressions or ())} - self.credentials
                return {name: self._source(f"var.{name}") for name in names}
            case ["var", name, *_] if name not in self.volatile:
                caller = self._parent or self
                argument = self.argument(name)
                each = self._call.for_each_expression if uses_each(argument) else None
                return caller.resolve([argument, each])
            case ["module", name, output, *_] if name in self.children:
                child = self.children[name]
                block = child.module.outputs.get(output)
                return child.resolve(block.expression) if block else None
            case ["module", name] if name in self.children:
                outputs = self.children[name].module.outputs
                return {output: self._source(f"module.{name}.{output}") for output in outputs}
        return None


class Block:
    """The `resource` block behind any number of instances."""

    def __init__(self, scope: Scope, block: ResourceBlock) -> None:
        self._scope = scope
        self._block = block
        self.provider = block.provider_config_key
        self.provisioners = block.provisioners
        self.configured = tuple(sorted(block.expressions or ()))

    @cached_property
    def _expressions(self) -> dict[str, Value]:
        return {name: self._resolve(item) for name, item in (self._block.expressions or {}).items()}

    @cached_property
    def provisioner_sources(self) -> Value:
        return [[block.type, self._resolve(block.expressions)] for block in self.provisioners]

    def _resolve(self, expression: Value) -> Value:
        each = (
            self._scope.resolve(self._block.for_each_expression) if uses_each(expression) else None
        )
        # Hashed here, once: each of a thousand instances would otherwise carry the whole map.
        return self._scope.resolve(expression), each and fingerprint(self._scope.key, each)

    def sources_of_unknowns(self, mask: Value) -> Value:
        if type(mask) is not dict:
            return self._expressions if mask else None
        sources = {}
        for name, (expression, each) in self._expressions.items():
            inner = mask.get(name)
            if inner and (source := _behind(expression, inner)):
                sources[name] = [source, each]
        return sources


def _behind(expression: Value, mask: Value) -> Value:
    """The part of an expression that yields what the mask marks."""
    if type(expression) is list and type(mask) is list:
        # Nested blocks. A set's order differs between the two, so each is tried with every mask.
        names = {
            name
            for inner in mask
            for name, marked in (inner.items() if type(inner) is dict else [("*", inner)])
            if marks_any(marked)
        }
        return [
            part
            for block in expression
            if type(block) is dict
            and (part := {name: block[name] for name in block if name in names or "*" in names})
        ]
    return expression if marks_any(mask) else None


def _references(expression: dict[str, Value]) -> list[str]:
    names = expression.get("references")
    return [name for name in names if type(name) is str] if type(names) is list else []


def _most_specific(names: list[str]) -> list[str]:
    """A plan lists `module.a` beside `module.a.id`. Alone, it stands for all of its outputs."""
    bare = [INSTANCE_KEY.sub("", name) for name in names]
    narrowed = {name.rsplit(".", 1)[0] for name in bare if name.startswith("module.")}
    return [name for name, plain in zip(names, bare, strict=True) if plain not in narrowed]


def _variables_in(expression: Value) -> set[str]:
    if type(expression) not in (list, dict):
        return set()
    names = _references(expression) if type(expression) is dict else []
    inner = expression.values() if type(expression) is dict else expression
    own = {name.split(".")[1] for name in names if name.startswith("var.")}
    return own.union(*map(_variables_in, inner))


def uses_each(expression: Value) -> bool:
    if type(expression) is list:
        return any(map(uses_each, expression))
    if type(expression) is not dict or "constant_value" in expression:
        return False
    return any(name.startswith("each.value") for name in _references(expression)) or any(
        map(uses_each, expression.values())
    )


def constants(expression: Value) -> Value:
    """An expression as a value: its constants, and `UNKNOWN` for whatever is computed."""
    if type(expression) is list:
        return [constants(item) for item in expression]
    if type(expression) is not dict:
        return None
    if "constant_value" in expression:
        return expression["constant_value"]
    if not expression or _references(expression):
        return UNKNOWN
    return {name: constants(item) for name, item in expression.items()}


class Configuration:
    def __init__(self, plan: Plan, key: bytes, volatile: Sequence[str]) -> None:
        self._providers = plan.configuration.provider_config
        given = {
            name: {"constant_value": each.value} for name, each in (plan.variables or {}).items()
        }
        root = Scope(key, ModuleCall(plan.configuration.root_module, given), None)
        root.volatile = {path.removeprefix("var.") for path in volatile if path.startswith("var.")}
        settings = [block.expressions for block in self._providers.values()]
        root.credentials = _variables_in(settings) - _variables_in(_without_credentials(settings))
        self._root = root
        self._scopes = dict(root.walk())
        self._blocks = {
            prefix + block.address: Block(scope, block)
            for prefix, scope in self._scopes.items()
            for block in scope.module.resources
        }

    def block(self, address: str) -> Block | None:
        return self._blocks.get(INSTANCE_KEY.sub("", address))

    def output_source(self, name: str) -> Value:
        block = self._root.module.outputs.get(name)
        return self._root.resolve(block.expression) if block else None

    def providers(self) -> Value:
        """Where the change would go: regions, accounts and endpoints, but no credentials."""
        return {
            name: [
                block.version_constraint,
                self._scopes.get(f"{block.module_address}.", self._root).resolve(
                    _without_credentials(block.expressions or {})
                ),
            ]
            for name, block in self._providers.items()
        }

    def sensitive_values(self) -> Iterator[Value]:
        for scope in self._scopes.values():
            for name, variable in scope.module.variables.items():
                if variable.sensitive:
                    yield constants(scope.argument(name))
                    yield variable.default

    def provider_settings(self) -> Value:
        return [constants(block.expressions) for block in self._providers.values()]


def _without_credentials(expression: Value) -> Value:
    if type(expression) is list:
        return [_without_credentials(item) for item in expression]
    if type(expression) is not dict:
        return expression
    return {
        name: _without_credentials(item)
        for name, item in expression.items()
        if not is_secret_name(name) and name not in _NOT_DESIRED_STATE
    }
