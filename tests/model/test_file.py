import json
import os
import pickle
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from etalonic import InputError, load, nn
from etalonic.model import Feature, Input, Steps
from fitted_models import KINDS, fitted, stream

SAVED = Path(__file__).parent / "saved"
START = '{"format":"etalonic-model","version":1,'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "модель.json"


def run_python(code, *arguments):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_is_the_same_model(kind, path):
    model, X = fitted(kind)
    model.save(path)
    assert path.read_bytes() in pickle.dumps(model)
    for copy in load(path), pickle.loads(pickle.dumps(model)):
        assert copy.to_json() == path.read_bytes()
        for rows in X, X.astype(np.float32):
            np.testing.assert_equal(vars(copy.assess(rows)), vars(model.assess(rows)))


@pytest.mark.parametrize("kind", KINDS)
def test_files_of_format_1_predict_as_they_did(kind, tier):
    """Never regenerate these files: users hold others like them."""
    model = load(SAVED / f"{kind}.json")
    then = json.loads(model.metadata["test"])
    now = model.assess(np.array(then["X"]))
    assert_allclose(now.scores, then["scores"], rtol=1e-4, atol=1e-5)
    assert_array_equal(now.status, then["status"])
    if model.answer != "quantities":
        assert now.answers.tolist() == then["answers"]


def test_a_learner_of_format_1_resumes():
    samples = stream()[60:]
    regressor = nn.OnlineRegressor.resume(SAVED / "learner.json")
    assert regressor.delay == 2
    # What the learner predicted next when it was saved.
    assert regressor.update(samples[0, :2]) == pytest.approx(-18.25624464730286)


def test_numbers_keep_every_bit(mirror, path):
    numbers = np.frombuffer(np.random.default_rng(0).bytes(8 * 500))
    numbers = np.r_[numbers[np.isfinite(numbers)], -0.0, 5e-324, 2.0**63, 2.0**64, 1e22]
    inputs = [Input(low=number, high=np.inf) for number in numbers]
    mirror(1).with_steps(Steps(inputs, [Feature(0)])).save(path)
    assert np.array([column.low for column in load(path).inputs]).tobytes() == numbers.tobytes()


def documented_checksum(value):
    def mix(state, *words):
        for word in words:
            state = (state ^ word) * 0x9E3779B97F4A7C15 % 2**64
            state ^= state >> 32
        return state

    digest = documented_checksum
    match value:
        case bool():
            return mix(1, 2 if value else 3)
        case int() | float():
            return mix(2, *struct.unpack("Q", struct.pack("d", value)))
        case str():
            return mix(3, *value.encode())
        case list():
            return mix(4, *map(digest, value))
    return (5 + sum(mix(5, digest(key), digest(item)) for key, item in value.items())) % 2**64


@pytest.mark.parametrize("kind", ["forest_with_steps", "tiles"])
def test_the_checksum_is_as_documented_and_survives_an_editor(kind, path):
    content = json.loads(fitted(kind)[0].to_json())
    path.write_text(json.dumps(content, indent=2), "utf-8-sig", newline="\r\n")
    assert load(path).kind == "trees"
    assert int(content.pop("checksum"), 16) == documented_checksum(content)


def test_no_changed_byte_goes_unnoticed(mirror, path):
    good = mirror(1).to_json()
    for place in range(len(good)):
        path.write_bytes(good[:place] + bytes([good[place] ^ 1]) + good[place + 1 :])
        with pytest.raises(InputError):
            load(path)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "the file is empty"),
        ("a,b\n1,2\n", "not an etalonic model"),
        ('{"weights": [1]}', "not an etalonic model"),
        ('["etalonic-model"]', "not an etalonic model"),
        (START, "broken or cut short at byte 40"),
        (START + '"a":' + "[" * 10**5, "nested too deeply"),
        (START + '"a":[1,"b"]}', "mixes numbers"),
        (START + '"a":1e999}', "broken"),
        ('{"format":"etalonic-model","version":2,"checksum":"new"}', "format 2, .* upgrade"),
    ],
    ids=range(9),
)
def test_foreign_and_newer_files_are_refused(path, text, reason):
    path.write_text(text)
    with pytest.raises(InputError, match=f"модель.json: .*{reason}"):
        load(path)


@pytest.mark.parametrize(
    ("sections", "reason"),
    [
        ({"inputs": []}, "inputs is empty"),
        ({"inputs": [{"low": 0}]}, r"inputs\[0\].high is missing"),
        ({"inputs": [{"low": "nan", "high": 1}]}, "not finite"),
        ({"inputs": [{"low": 2, "high": 1}]}, "range is empty"),
        ({"features": [{"input": 1}]}, "no such input"),
        ({"features": [{"input": -1}]}, "whole and in range"),
        ({"features": [{"input": 0, "range": [1]}]}, "1 entries instead of 2"),
        ({"output": {"answer": "labels", "names": ["x"], "label_type": "real"}}, "labels' type"),
        ({"predictor": {"kind": "oracle"}}, "'oracle', which is not known"),
        ({"metadata": {"a": 1}}, "metadata.a must be text"),
    ],
)
def test_every_section_is_checked(document, path, sections, reason):
    path.write_text(json.dumps(document(1, **sections)))
    with pytest.raises(InputError, match=f"damaged: .*{reason}"):
        load(path)


def test_system_errors_name_the_file(mirror, tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        load(tmp_path / "absent")
    with pytest.raises(IsADirectoryError):
        load(tmp_path)
    with pytest.raises(FileNotFoundError, match="absent/model"):
        mirror(1).save(tmp_path / "absent" / "model")


def test_saving_keeps_a_link_and_the_mode(mirror, path):
    path.touch(0o600)
    (link := path.with_name("link")).symlink_to(path)
    mirror(1).save(link)
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o600
    assert load(path).kind == "networks"


def test_a_failed_save_keeps_the_old_file(mirror, path):
    mirror(30).save(path)
    before = path.read_bytes()
    code = """if True:
        import resource, sys, etalonic
        model = etalonic.load(sys.argv[1]).with_metadata({"new": ""})
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        try: model.save(sys.argv[1])
        except OSError as error: print(error)
    """
    assert "too large" in run_python(code, path)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(sys.platform != "linux" or "LD_PRELOAD" in os.environ, reason="needs a cap")
def test_size_limits_hold_under_a_memory_cap(document, tmp_path):
    (tmp_path / "huge").write_text(START)
    os.truncate(tmp_path / "huge", 2**31 + 1)
    (tmp_path / "parts").write_text(START + '"a":[' + f"[{'{},' * 999}{{}}]," * 10**4 + "[]]}")
    wide = document(1)
    wide["predictor"]["networks"][0]["sizes"] = [1, 10**4, 10**4, 1]
    (tmp_path / "weights").write_text(json.dumps(wide))
    code = """if True:
        import resource, sys
        from etalonic import InputError, load
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 600 * 2**20,) * 2)
        for path in sys.argv[1:]:
            try: load(path)
            except InputError as error: print(error)
    """
    paths = [tmp_path / name for name in ("huge", "parts", "weights")]
    reasons = "larger than 2 GiB", "10 million parts", "2 entries instead of"
    for line, reason in zip(run_python(code, *paths).splitlines(), reasons, strict=True):
        assert reason in line


def test_loading_and_predicting_need_only_numpy():
    code = """if True:
        import sys, etalonic
        etalonic.load(sys.argv[1]).predict([[0, 0, 0, 0, "east"]])
        print(*{"sklearn", "pandas", "scipy", "matplotlib"} & set(sys.modules))
    """
    assert run_python(code, SAVED / "forest_with_steps.json").strip() == ""


def test_the_format_may_be_named_late_as_when_a_database_sorts_the_keys(mirror, path):
    model = mirror(400, features=[{"input": index} for index in range(400)])
    path.write_text(json.dumps(json.loads(model.to_json()), sort_keys=True))
    assert load(path).to_json() == model.to_json()
