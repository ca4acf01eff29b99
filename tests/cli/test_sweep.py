import numpy as np
import pandas as pd
import pytest
import tifffile
from PIL import Image

from etalonic import iei
from etalonic.cli.grids import parse_grid
from etalonic.iei.sweeps import batch
from etalonic.workflows.demo import grating

BLURS = {"soft": 3, "sharp": 0.5}


@pytest.fixture
def frames(tmp_path):
    images = {name: grating(blur, seed) for seed, (name, blur) in enumerate(BLURS.items())}
    for name, image in images.items():
        Image.fromarray(image).save(tmp_path / f"{name}.png")
    return list(images.values())


def test_the_command_gives_the_librarys_surface(cli, frames):
    options = [
        "--deltas",
        "2:40:2",
        "--levels",
        "0.3,0.6",
        "--base",
        "sharp",
        "--criterion",
        "Kullback",
    ]
    result = cli(
        "sweep", "soft.png", "sharp.png", "--region", "10,5,200,80", *options, "--json"
    ).json
    crops = [frame[5:85, 10:210] for frame in frames]
    expected = iei.sweep(crops, range(2, 41, 2), [0.3, 0.6], base=1, criterion="kullback")
    assert result["sweep"]["surface"] == expected.surface.tolist()
    assert result["separability"]["separable"]


@pytest.mark.parametrize("memory", [1, 256])
def test_stacks_folders_and_arrays_keep_their_depth(cli, tmp_path, memory):
    pages = [
        np.array([grating(blur, 9 * k + i) for i in range(9)], np.uint16) * 257
        for k, blur in enumerate((3, 1, 0))
    ]
    tifffile.imwrite("stack.tif", pages[0], compression="zlib")
    (tmp_path / "folder").mkdir()
    for number, page in enumerate(pages[1]):
        Image.fromarray(page).save(f"folder/{number}.png")
    np.save("array.npy", np.concatenate(pages[2]))
    result = cli(
        "sweep", "stack.tif", "folder", "array.npy", "--memory", memory, "--no-check", "--json"
    ).json
    assert (
        result["sweep"]["surface"] == iei.sweep([np.concatenate(p) for p in pages]).surface.tolist()
    )
    assert [each["name"] for each in result["classes"]] == ["stack", "folder", "array"]


def test_the_report_shows_everything_and_keeps_names_as_text(cli, frames, tmp_path):
    (tmp_path / "soft.png").rename("<script>.png")
    assert cli("sweep", "<script>.png", "sharp.png", "--report", "page.html").status == 0
    page = (tmp_path / "page.html").read_text()
    assert page.count("<img") == 4
    assert "best delta" in page and "<script>" not in page


@pytest.mark.parametrize(("option", "base"), [([], 0), (["--base", 1], 1), (["--base", 3], 2)])
def test_a_base_is_a_name_before_it_is_a_number(cli, option, base):
    for k in range(3):
        np.save(f"{k}.npy", grating(k, k))
    assert cli("sweep", "0.npy", "1.npy", "2.npy", *option, "--json").json["base"] == base


def test_columns_are_placed_in_the_whole_image(cli, frames):
    assert "is column 40 of" in cli("sweep", "soft.png", "sharp.png", "--region", "40,0,99,50").out


def test_noise_is_called_not_separable(cli):
    for seed in range(2):
        np.save(f"{seed}.npy", np.random.default_rng(seed).normal(size=(100, 310)))
    assert "not separable" in cli("sweep", "0.npy", "1.npy").out


def test_no_container_means_no_best_point_and_no_model(cli, frames, tmp_path):
    outcome = cli("sweep", "soft.png", "soft.png", "--report", "page.html")
    assert "No container exists" in outcome.out and "Best point" not in outcome.out
    assert "was not written" in cli("sweep", "soft.png", "soft.png", "-o", "model.json").err
    assert not (tmp_path / "model.json").exists()


def test_the_saved_model_recognises_new_images(cli, frames):
    assert cli("sweep", "soft.png", "sharp.png", "-o", "model.json").status == 0
    for name, blur in BLURS.items():
        np.save("new.npy", grating(blur, seed=77))
        assert name in cli("predict", "model.json", "new.npy").out.split("new.npy")[-1].split()[0]


def test_the_demo_is_labelled_as_simulated(cli):
    text = cli("demo").out
    assert all(
        words in text
        for words in (
            "simulated",
            "Best point",
            " ms",
            "are separable",
            "sharper, 59 in all: 0-2, ",
        )
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("soft.png", "at least two classes"),
        ("soft.png absent.png", "absent.png: No such file"),
        ("soft.png cut.png", "cut.png: the file is damaged or cut short"),
        ("soft.png narrow.npy", "narrow.npy is 300 pixels wide and soft.png is 310"),
        ("soft.png float.npy", "soft.png is 8-bit but float.npy is floating-point"),
        (
            "float.npy nan.npy --region 2,3,100,50",
            "nan.npy page 2, row 7, column 9: the value is NaN",
        ),
        ("soft.png sharp.png --levels 0:2", "levels must be in [0, 1]"),
        ("soft.png sharp.png --deltas 1:1e12", "too large"),
        ("soft.png sharp.png --deltas 9:1", "--deltas: '9:1'"),
        ("soft.png sharp.png --levels 0.1:0.9", "in steps of 1 gives 0.1 alone"),
        ("soft.png Unknown.png -o model.json", "rename the class"),
        ("soft.png sharp.png --base 3", "--base 3: give a number from 1 to 2"),
        ("soft.png sharp.png --each-frame", "--table"),
        ("absent.png --each-frame --table t.xls", "choose .xlsx"),
        ("soft.png --windows 10 --table t.csv", "WIDTHxHEIGHT"),
    ],
)
def test_bad_input_is_one_clear_line(cli, frames, tmp_path, arguments, message):
    (tmp_path / "cut.png").write_bytes((tmp_path / "sharp.png").read_bytes()[:9000])
    np.save("narrow.npy", frames[0][:, :300])
    np.save("float.npy", frames[0] / 1)
    stack = np.array(frames * 3, float)
    stack[1, 7, 9] = np.nan
    np.save("nan.npy", stack)
    outcome = cli("sweep", *arguments.split())
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert message in outcome.err


def test_decimal_steps_add_up_exactly():
    assert parse_grid("0.1:0.7:0.1,1", "--levels") == [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 1]


def test_each_window_is_swept_against_the_base(cli, frames):
    rows = cli(
        "sweep", "soft.png", "--windows", "100x50", "--base", "2", "--table", "t.csv", "--json"
    ).json["rows"]
    assert [row["name"].split()[-1] for row in rows] == ["0,0", "200,0", "0,50", "100,50", "200,50"]
    expected = iei.sweep([frames[0][:50, 100:200], frames[0][50:, 200:300]]).best
    assert pd.read_csv("t.csv")["criterion"].iloc[-1] == pytest.approx(expected.criterion)


@pytest.mark.parametrize(("again", "redone"), [([], 3), (["--criterion", "kullback"], 7)])
def test_an_interrupted_batch_resumes_unless_the_job_changed(
    cli, tmp_path, monkeypatch, again, redone
):
    np.save("series.npy", [grating(k / 2, k) for k in range(8)])
    command = ["sweep", "series.npy", "--each-frame", "--table", "t.csv", "-j", "1", "--json"]
    expected, swept, limit = cli(*command, *again).json["rows"], [], 4

    def counted(classes, **options):
        if len(swept) == limit:
            raise KeyboardInterrupt
        swept.append(classes)
        return iei.sweep(classes, **options)

    monkeypatch.setattr(batch, "sweep", counted)
    assert cli(*command).status == 130
    with (tmp_path / "t.csv.partial").open("a") as journal:
        journal.write((tmp_path / "t.csv.partial").read_text()[:50])  # an entry cut short
    assert cli(*command, "--levels", "5").status == 130  # another job spoils nothing
    swept, limit = [], None
    assert cli(*command, *again).json["rows"] == expected
    assert len(swept) == redone
    assert not (tmp_path / "t.csv.partial").exists()


def test_a_batch_that_finishes_nothing_leaves_nothing_and_spares_other_files(cli, frames, tmp_path):
    command = ["sweep", "soft.png", "sharp.png", "--each-frame", "--table", "t.csv"]
    assert cli(*command, "--levels", "5").status == 1
    other = tmp_path / "t.csv.partial"
    assert not other.exists()
    other.write_text("mine")
    assert "is in the way" in cli(*command).err
    assert other.read_text() == "mine"


def test_a_cluster_gives_the_same_results(cli, frames, cluster):
    for extra, key in (([], "sweep"), (["--each-frame", "--table", "t.csv"], "rows")):
        command = ["sweep", "soft.png", "sharp.png", "--json", *extra]
        assert (
            cli(*command, "--scheduler", cluster.scheduler.address).json[key]
            == cli(*command).json[key]
        )


def test_real_textures_are_separable(cli, real_data):
    result = cli("sweep", *sorted((real_data / "images" / "textures").glob("*.png")), "--json").json
    assert result["separability"]["separable"]
