import pytest

from etalonic import InputError
from etalonic.io.yaml_document import MAX_BYTES, read_yaml

LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{k + 1}: &a{k + 1} [*a{k}, *a{k}]\n" for k in range(40))
TOWER = "a0: &a0 []\n" + "".join(f"a{k + 1}: &a{k + 1} [*a{k}]\n" for k in range(500))


@pytest.fixture
def read(tmp_path):
    def run(text, encoding="utf-8"):
        (tmp_path / "file.yaml").write_text(text, encoding)
        return read_yaml(tmp_path / "file.yaml")

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_values_stay_as_typed(read, encoding):
    text = "no: [1:3, 007, 1e3, off, 2024-01-03, ~, 'null']\r\nзола:\r\n"
    expected = {"no": ["1:3", "007", "1e3", "off", "2024-01-03", None, "null"], "зола": None}
    assert read(text, encoding) == expected


def test_aliases_repeat_a_value(read):
    assert read("a: &same [x]\nb: *same") == {"a": ["x"], "b": ["x"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", "line 3: 'a' is given twice"),
        ("a: [1,\nb: }", "line 2: not valid YAML"),
        ("a: !!python/name:os.getcwd", "tags are not read"),
        ("a: &loop [*loop]", "refers to nothing"),
        ("a: 1\n---\nb: 2", "only one document"),
        ("[a]: 1", "expected a name"),
        ("a: \x00", "not YAML text"),
        pytest.param(LAUGHS, "more than 1,000,000 values", id="laughs"),
        pytest.param(f"- &a {'x' * 10**6}\n" + "- *a\n" * 99, "values", id="long text"),
        pytest.param("[" * 100_000, "nest", id="brackets"),
        pytest.param(TOWER, "levels deep", id="tower"),
        pytest.param(" " * (MAX_BYTES + 1), "larger than 16 MiB", id="large"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
