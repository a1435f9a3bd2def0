"""Compiles a CEL condition, and evaluates it to true, false, hidden or an error."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from cel_expr_python import cel
from cel_expr_python.ext import ext_strings

from evidence.formats.cel import guards
from evidence.formats.cel.functions import declarations
from evidence.formats.cel.growth import MAX_GROWTH, growth
from evidence.formats.cel.reads import Reads, find_reads
from evidence.formats.cel.tree import Node, read_tree, write_tree
from evidence.formats.errors import BadInput
from evidence.formats.language import gettext as _
from evidence.formats.values import Value, is_secret

# CEL has its own `type`. Ours lives in a namespace that is searched first.
NAMESPACE = "glitnir"
TYPE = f"{NAMESPACE}.type"
_DOCUMENTS = ("before", "after", "pod", "defaulted", "impact")


class Outcome(NamedTuple):
    answer: Literal["true", "false", "unknown", "secret", "error"]
    error: str = ""


TRUE, FALSE = Outcome("true"), Outcome("false")


class Dialect:
    """The variables that one kind of condition may use."""

    def __init__(self, *variables: str) -> None:
        self.variables = variables
        typed = {
            name: cel.Type.DYN if name in _DOCUMENTS else cel.Type.STRING for name in variables
        }
        self.plain = _environment(typed, {})
        self.bind: Callable[[Mapping[str, Value]], cel.Activation] = self.plain.Activation

    @cached_property
    def guarded(self) -> cel.Env:
        return _environment(dict.fromkeys(self.variables, cel.Type.DYN), guards.FUNCTIONS)


def _environment(
    variables: dict[str, cel.Type], functions: dict[str, Callable[..., bool]]
) -> cel.Env:
    def declare(name: str, function: Callable[..., bool]) -> cel.FunctionDecl:
        overload = cel.Overload(
            name, cel.Type.BOOL, [cel.Type.LIST], impl=lambda arguments: function(*arguments)
        )
        return cel.FunctionDecl(name, [overload])

    return cel.NewEnv(
        variables=variables,
        container=NAMESPACE,
        extensions=[ext_strings.ExtStrings()],
        functions=[*declarations(), *(declare(*each) for each in functions.items())],
    )


RULE = Dialect("before", "after", "pod", "defaulted", "action", TYPE, "address", "environment")
APPROVAL = Dialect("impact", "environment")


class Condition:
    def __init__(self, dialect: Dialect, program: cel.Expression, tree: Node) -> None:
        self._dialect = dialect
        self._program = program
        self._tree = tree
        self.reads: dict[str, Reads] = find_reads(tree, dialect.variables)

    @cached_property
    def _guarded(self) -> cel.Expression:
        return self._dialect.guarded.deserialize(write_tree(guards.guard(self._tree)))

    def on_known(self, activation: cel.Activation) -> Outcome:
        """The quick way, for variables from `Dialect.bind` with no hidden leaf that we read."""
        return _run(self._program, activation)

    def on_partial(self, variables: Mapping[str, Value]) -> Outcome:
        touched: list[bytes] = []
        guards.touched.set(touched)
        outcome = _run(self._guarded, self._dialect.guarded.Activation(variables))
        if touched and guards.HIDDEN_ERROR in outcome.error:
            return Outcome("secret" if any(map(is_secret, touched)) else "unknown")
        return outcome


def _run(program: cel.Expression, activation: cel.Activation) -> Outcome:
    try:
        result = program.eval(activation)
    except RuntimeError as error:  # out of iterations, for one
        return Outcome("error", _tidy(str(error)))
    # An error is a value too, and a truthy one.
    value = result.value()
    if value is True:
        return TRUE
    if value is False:
        return FALSE
    if result.type() == cel.Type.ERROR:
        return Outcome("error", _tidy(str(value)))
    return Outcome("error", f"expected a bool, got {result.type().name().lower()}")


@lru_cache(maxsize=4096)
def compile_condition(source: str, dialect: Dialect) -> Condition:
    try:
        program = dialect.plain.compile(source)
    except RuntimeError as error:
        problem = (
            _tidy(str(error)).partition("\n")[0].removesuffix(f" (in container '{NAMESPACE}')")
        )
        problem = re.sub(r"ERROR: <input>:(-?\d+):(-?\d+): (.*)", r"\3 (at \1:\2)", problem)
        raise _bad_rule(problem, dialect) from None
    if program.return_type() not in (cel.Type.BOOL, cel.Type.DYN):
        raise _bad_rule(_("it must be true or false"), dialect)
    tree = read_tree(program.serialize())
    if growth(tree, {}) > MAX_GROWTH:
        raise _bad_rule(_("it could grow its input more than a thousandfold"), dialect)
    if _names_environment_in_capitals(tree):
        raise _bad_rule(_("`environment` is always in lower case"), dialect)
    return Condition(dialect, program, tree)


def _names_environment_in_capitals(node: Node) -> bool:
    """Such a comparison could never hold, and the rule would never fire."""
    if node.name != "matches" and Node("name", "environment") in node.children:
        others = [each for child in node.children for each in (child, *child.children)]
        if any(each.kind == "constant" and each.name != each.name.lower() for each in others):
            return True
    return any(map(_names_environment_in_capitals, node.children))


def _bad_rule(problem: str, dialect: Dialect) -> BadInput:
    names = ", ".join(name.rpartition(".")[2] for name in dialect.variables)
    return BadInput(
        "bad_rule",
        _("The CEL expression is not valid: %(problem)s.") % {"problem": problem},
        _("Correct the expression. It can use: %(names)s.") % {"names": names},
    )


def _tidy(error: str) -> str:
    """Without the engine's status code, which says nothing to a rule's author."""
    return re.sub(r"^[A-Z_]+: | \[[A-Z_]+\]$", "", error)[:300]
