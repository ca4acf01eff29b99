import numpy as np
import pytest

from etalonic.analysis import Indicator, Specification
from etalonic.errors import InputError

FLOUR = Specification(
    [
        Indicator("gluten", "higher", 30, weight=3, group="baking", span=(20, 40)),
        Indicator("ash", "lower", 0.5, group="baking"),
        Indicator("moisture", (13, 14), weight=4, group="keeping", span=(11, 15)),
    ],
    {"first": 0.8, "premium": 1},
)


def test_a_case_worked_by_hand():
    quality = FLOUR.assess({"gluten": [35], "ash": [0.6], "moisture": [14.5]})
    assert quality.scores.iloc[0].tolist() == pytest.approx([0.75, 0.4, 0.5])
    assert quality.base == pytest.approx((3 * 0.5 + 0.5 + 4) / 8)
    assert quality.to_frame().iloc[0].to_dict() == {
        "determining indicator": pytest.approx(4.65 / 8),
        "quality level": pytest.approx(4.65 / 6),
        "quality grade": "below grade",
        "weakest": "moisture",
        "baking (group)": pytest.approx(2.65 / 4),
        "keeping (group)": 0.5,
    }


def test_the_base_product_has_level_one_and_reaches_that_grade():
    assert FLOUR.assess([[30, 0.5, 13.2]]).products.iloc[0].tolist()[1:] == [1, "premium", ""]


def test_without_spans_the_level_is_the_mean_ratio_to_the_base():
    plain = Specification([Indicator("a", "higher", 10), Indicator("b", "higher", 200, weight=3)])
    assert plain.assess([[12, 180]]).products["quality level"][0] == pytest.approx(0.3 + 0.675)


def test_an_empty_reading_leaves_the_product_ungraded_and_a_wild_one_is_named():
    quality = FLOUR.assess([[30, np.nan, 13], [300, 0.5, 13]])
    assert quality.products.iloc[0, :3].isna().all()
    assert quality.groups.keeping[0] == 1
    assert quality.beyond == {"gluten": [1]}
    assert quality.scores.gluten[1] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"better": "higher"}, "base value is missing"),
        ({"better": "bigger", "base": 1}, "better must be"),
        ({"better": "lower", "base": 0}, "span is needed"),
        ({"better": (5, 3)}, "low to high"),
        ({"better": (3, 5), "span": (4, 9)}, "hold the best"),
        ({"better": "higher", "base": 12, "span": (0, 9)}, "outside the span"),
        ({"better": "higher", "base": 1, "weight": -1}, "weight"),
    ],
)
def test_a_bad_indicator_is_named(arguments, message):
    with pytest.raises(InputError, match=f"^ash: .*{message}"):
        Indicator("ash", **arguments)


@pytest.mark.parametrize(("base", "reading"), [(30, 0.28), (0.3, 28)])
def test_percentages_are_not_compared_with_shares(base, reading):
    with pytest.raises(InputError, match=r"gluten: .* 30% is read as 0\.3"):
        Specification([Indicator("gluten", "higher", base)]).assess([[reading]])
    meant = Specification([Indicator("gluten", "higher", base, span=(0, 40))])
    assert meant.assess([[reading]]).scores.gluten[0] == pytest.approx(reading / 40)


def test_grades_that_no_product_can_reach_are_refused():
    with pytest.raises(InputError, match=r"no level passes 1\.33"):
        Specification(FLOUR.indicators, {"first": 85}).assess([[30, 0.5, 13]])
