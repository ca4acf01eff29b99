import shutil
from math import inf, nextafter
from pathlib import Path

import pytest

from etalonic.errors import InputError
from etalonic.io import read_specification, read_table, write_table
from etalonic.workflows.deciding import decide_file

EXAMPLES = Path(__file__).parents[2] / "examples"
ASH = "ash: {better: lower, base: 0.5}"


@pytest.fixture
def read(tmp_path):
    shutil.copy(EXAMPLES / "decisions" / "panel.yaml", tmp_path)

    def read(text, name="spec.yaml"):
        (tmp_path / name).write_text(text, "utf-8")
        return read_specification(tmp_path / name)

    return read


def weights(specification):
    return {indicator.name: indicator.weight for indicator in specification.indicators}


def higher(*names):
    return "{" + ", ".join(f"{name}: {{better: higher, base: 1}}" for name in names) + "}"


def test_a_sheet_and_yaml_say_the_same(read, tmp_path):
    typed = read(
        """
        Grades: {premium: 1, first: "0,85"}
        groups:
          flour:
            weight: 2
            indicators:
              wet gluten: {better: Higher is better, base: 30, span: 18–40, weight: 3}
              ash:
                better: меньше
                base: 0,55
                weight: 1
              falling number: {better: [270, 380], span: от 120 до 500, weight: 2}
          bread:
            weight: 1
            indicators:
              loaf volume: {better: higher, base: 540, span: 350..700, weight: 2}
              porosity: {better: higher, base: 75, span: 62 to 85, weight: 1}
        ranges:
          wet gluten: [below 28, 28-32, above 32]
        """
    )
    sheet = EXAMPLES / "grading" / "short.csv"
    write_table(read_table(sheet).as_values(), tmp_path / "short.xlsx")
    assert typed == read_specification(sheet) == read_specification(tmp_path / "short.xlsx")
    assert list(weights(typed).values()) == pytest.approx([1 / 3, 1 / 9, 2 / 9, 2 / 9, 1 / 9])


def test_a_range_holds_both_ends_unless_the_next_starts_there(read):
    ranges = read('ranges:\n  t: "<-5; -5 - -1; -1-2,5; 3-4; не менее 5"').ranges["t"]
    assert list(ranges.values()) == [
        (-inf, -5),
        (-5, -1),
        (-1, nextafter(2.5, inf)),
        (3, nextafter(4, inf)),
        (5, inf),
    ]


@pytest.mark.parametrize(
    "body",
    [
        f"indicators: {higher('Gluten', 'falling number', 'whiteness', 'moisture')}",
        f"groups: {{a: {{indicators: {higher('Gluten', 'falling number')}}}, "
        f"b: {{indicators: {higher('whiteness', 'moisture')}}}}}",
    ],
)
def test_a_study_weighs_the_indicators(read, tmp_path, body):
    found = weights(read(f"weights: panel.yaml\n{body}"))
    assert list(found.values()) == pytest.approx(decide_file(tmp_path / "panel.yaml").weights)


def test_a_study_weighs_the_groups(read, tmp_path):
    shares = decide_file(tmp_path / "panel.yaml").criteria
    groups = f"gluten: {{indicators: {higher('a', 'b')}}}, moisture: {{indicators: {higher('c')}}}"
    found = weights(read(f"weights: panel.yaml\ngroups: {{{groups}}}"))
    assert found["a"] / found["c"] == pytest.approx(shares["gluten"] / 2 / shares["moisture"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs groups, indicators or ranges"),
        ("indicators: {ash: {better: lower, base: 0,55}}", "decimals with a point"),
        ("indicators: {ash: {better: lower, base: '1,250'}}", "decimals or thousands"),
        ("indicators: {ash: {beter: lower}}", "'ash'.*did you mean 'better'"),
        ("indicators: {ash: {base: 1}}", "ash: better"),
        ("indicators: {ash: {better: 2027-05-03}}", "is the date"),
        (f"indicators: {{{ASH}, b: {{better: 1-2, weight: 2}}}}", "no weight for ash"),
        (f"groups: {{a: {{indicators: {{{ASH}}}}}, b: {{indicators: {{{ASH}}}}}}}", "given twice"),
        ("groups: {a: {weight: 1}}", "'a' has no indicators"),
        (f"weights: panel.yaml\nindicators: {{{ASH}}}", "weighs none"),
        (f"weights: panel.yaml\nindicators: {higher('gluten', 'ash')}", "panel.yaml for ash"),
        ("weights: panel.yaml\nindicators: {gluten: {better: 1-2, weight: 1}}", "both here and"),
        ("ranges: {ash: [1-3, 2-4]}", "overlap"),
        ("ranges: {ash: [0,55, 0,65]}", "low to high"),
    ],
)
def test_mistakes_are_named(read, text, message):
    with pytest.raises(InputError, match=rf"spec\.yaml: .*{message}"):
        read(text)


def test_a_sheet_with_a_misspelt_column_is_refused(read):
    with pytest.raises(InputError, match="did you mean 'weight'"):
        read("indicator,better,base,wieght\nash,lower,0.5,1\nfat,lower,2,3\n", "spec.csv")


def test_remarks_in_a_sheet_are_passed_over_with_a_note(read):
    found = read("№,indicator,unit,better,base\n1,ash,%,lower,0.5\n2,fat,%,Lower.,2\n", "spec.csv")
    assert weights(found) == {"ash": 0.5, "fat": 0.5}
    assert found.notes[0].endswith("not read: №, unit.")


def test_one_percent_sign_serves_both_ends_of_a_range(read):
    better = read("indicators: {moisture: {better: 13-14.5%}}").indicators[0].better
    assert better == pytest.approx((0.13, 0.145))
