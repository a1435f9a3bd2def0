import pytest

from evidence.formats.errors import BadInput
from evidence.formats.yaml_documents import Source, read_documents


def values(text):
    return [document.value for document in read_documents(Source("f.yaml", text))]


def test_scalars_follow_yaml_1_2():
    text = "[no, on, True, ~, '1', 12, 1.5, 2030-01-01, 1:30, 7d, !!str 3]"
    assert values(text) == [["no", "on", True, None, "1", 12, 1.5, "2030-01-01", "1:30", "7d", "3"]]


def test_aliases_and_merges_are_read():
    assert values("a: &base {x: 1, y: 1}\nb: {<<: *base, y: 2}")[0]["b"] == {"x": 1, "y": 2}


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    ("text", "code", "place"),
    [
        ("a: 1\na: 2", "bad_yaml", "f.yaml:2"),
        ("a:\n\t- b", "bad_yaml", "f.yaml:2"),
        ("a: &a [*a]", "bad_yaml", "f.yaml:1"),
        ("[a]: 1", "bad_yaml", "f.yaml:1"),
        ("a: \0", "bad_yaml", "f.yaml"),
        pytest.param("[" * 1_000_000, "too_deep", "f.yaml:1", id="nesting"),
        pytest.param(LAUGHS, "too_many_aliases", "f.yaml:15", id="aliases"),
    ],
)
def test_bad_yaml_is_refused_with_its_line(text, code, place):
    with pytest.raises(BadInput) as caught:
        values(text)
    assert (caught.value.code, caught.value.place) == (code, place)
