import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidence.formats.cel.expression import RULE, compile_condition
from evidence.formats.cel.reads import project
from evidence.formats.errors import BadInput
from evidence.formats.values import SECRET, UNKNOWN

U, S = UNKNOWN, SECRET + b"0123456789ab"


def partly(source, after):
    condition = compile_condition(source, RULE)
    return condition.on_partial(project({"after": after}, condition.reads)).answer


def plainly(source, after):
    return compile_condition(source, RULE).on_known(RULE.bind({"after": after})).answer


@pytest.mark.parametrize(
    ("source", "after", "answer"),
    [
        ("after.a", {"a": U}, "unknown"),
        ("after.a", {"a": S}, "secret"),
        ("after.a", U, "unknown"),
        ("after.a != 'x'", {"a": U}, "unknown"),
        ("after.a.b == 1", {"a": U}, "unknown"),
        ("after.a.b == 1", {"a": {"b": 1, "c": U}}, "true"),
        ("after['a'] == 1", {"a": U}, "unknown"),
        ("has(after.a)", {"a": U}, "unknown"),
        ("!has(after.a)", {"a": U}, "unknown"),
        ("'a' in after", {"a": U}, "unknown"),
        ("has(after.a)", {"a": S}, "true"),
        ("has(after.a.b)", {"a": S}, "secret"),
        ("has(after.a)", {"b": U}, "false"),
        ("after.a || after.b", {"a": U, "b": True}, "true"),
        ("after.a && after.b", {"a": U, "b": False}, "false"),
        ("after.a && after.b", {"a": U, "b": S}, "secret"),
        ("has(after.b) && after.a", {"a": U, "b": S}, "unknown"),
        ("(after.a || true) && after.typo", {"a": U}, "error"),
        ("after.a ? true : false", {"a": U}, "unknown"),
        ("after.a.all(x, x > 0)", {"a": [1, U]}, "unknown"),
        ("after.a.all(x, x > 0)", {"a": [U, 0]}, "false"),
        ("after.a.exists(x, x.on)", {"a": [{"on": U}, {"on": True}]}, "true"),
        ("after.a.exists_one(x, x == 1)", {"a": [1, U]}, "unknown"),
        ("after.a.map(x, x.n).all(n, n > 0)", {"a": [{"n": 1, "id": U}]}, "true"),
        ("after.a.filter(x, x.on).size() == 0", {"a": [{"on": U}]}, "unknown"),
        ("size(after.a) == 2", {"a": [U, S]}, "true"),
        ("size(after.a) > 0", {"a": S}, "secret"),
        ("size(after.a) == 1", {"a": {"may_be_null": U}}, "unknown"),
        ("after.a.exists(key, key == 'x')", {"a": {"x": U}}, "unknown"),
        ("'x' in after.a", {"a": [U, "x"]}, "true"),
        ("'x' in after.a", {"a": [U, "y"]}, "unknown"),
        ("after.a in ['x']", {"a": U}, "unknown"),
        ("after.a == []", {"a": [U]}, "false"),
        ("after.a == [1, 2]", {"a": [1, U]}, "unknown"),
        ("after.a == {'b': 1}", {"a": {"b": 2, "c": S}}, "false"),
        ("after.a == after.b", {"a": [U], "b": [U]}, "unknown"),
        ("after.a.join(',') == ''", {"a": [S]}, "secret"),
        ("'%s'.format([after.a]) == ''", {"a": [U]}, "unknown"),
        ("string(after.a) == ''", {"a": U}, "unknown"),
        ("type(after.a) == string", {"a": U}, "unknown"),
        ("after.a || [duration('1s')].all(d, d > duration('0s'))", {"a": U}, "true"),
    ],
)
def test_hidden_values_are_tracked_leaf_by_leaf(source, after, answer):
    assert partly(source, after) == answer


@pytest.mark.parametrize(
    ("source", "after"),
    [
        ("after.missing", {}),
        ("after.a", {"a": "truthy"}),
        ("after.a.matches('(')", {"a": ""}),
        ("after.a.all(x, true)", {"a": list(range(20_000))}),
    ],
)
def test_an_error_is_never_true(source, after):
    assert plainly(source, after) == partly(source, after) == "error"


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("after.a ==", "Syntax error"),
        ("aftr.a", "undeclared reference to 'aftr.a' (at 1:5)"),
        ("environment != 'PROD' || after.a", "lower case"),
        ("environment in ['staging', 'Production']", "lower case"),
        ("1 + 1", "true or false"),
        ("[address]" + ".map(s, s + s)" * 12 + " == []", "thousandfold"),
        ("address" + ".replace('', address)" * 4 + " == ''", "thousandfold"),
    ],
)
def test_a_bad_expression_is_refused(source, said):
    with pytest.raises(BadInput) as caught:
        compile_condition(source, RULE)
    assert said in caught.value.cause


LEAVES = st.sampled_from([0, 1, 1.5, True, False, "a", "b"])
PLACES = st.sampled_from(["after.a", "after.b", "after.a.b", "after['b'].a", "after.a[0]", "after"])
TERMS = PLACES | st.sampled_from(["1", "'a'", "true", "[1]", "[after.a]", "{'a': after.b}", "{}"])
FORMS = [
    *("{0} == {1}", "{0} != {1}", "{1} in {0}", "{0} > 0", "has({0}.a)", "size({0}) == 1", "{0}"),
    *("{0}.all(x, x == {1})", "{0}.exists(x, has(x.a) && x.a == 1)", "{0}.exists(k, {0}[k] == 1)"),
    *("{0}.filter(x, x != 1) == [{1}]", "{0}.map(x, x.a).exists(y, y == {1})", "{0}.all(x, false)"),
    *("type({0}) == map", "({0} + {0})[1] == {1}", "(true ? {0} : after).a == 1"),
]
TESTS = st.builds(str.format, st.sampled_from(FORMS), PLACES, TERMS)
SOURCES = TESTS | st.builds("!({}) {} ({})".format, TESTS, st.sampled_from(["&&", "||"]), TESTS)


def documents(leaves):
    def maps(inner):
        return st.dictionaries(st.sampled_from("ab"), inner)

    values = st.recursive(
        leaves, lambda inner: maps(inner) | st.lists(inner, max_size=2), max_leaves=5
    )
    return st.fixed_dictionaries({"a": values, "b": values})


@given(SOURCES, documents(LEAVES))
def test_guards_and_projection_change_no_answer(source, after):
    assert partly(source, after) == plainly(source, after)


@given(SOURCES, documents(LEAVES | st.sampled_from([U, U, S])), st.data())
def test_a_definite_answer_holds_whatever_was_hidden(source, after, data):
    def reveal(value):
        if isinstance(value, dict):
            return {
                name: shown for name, item in value.items() if (shown := reveal(item)) is not None
            }
        if isinstance(value, list):
            return [reveal(item) for item in value]
        if value in (U, S):
            return data.draw(LEAVES | st.sampled_from([[1], {"a": 1}] + [None] * (value == U)))
        return value

    answer = partly(source, after)
    if answer in ("true", "false"):
        assert plainly(source, reveal(after)) == answer
