import io
import pickle
from pathlib import Path

import joblib
import numpy as np
import pytest

from colicast_data.colic.bundled import bundled_cases
from colicast_model import artifact
from colicast_model.artifact import ArtifactError
from tests.horses import trained

FORMAT_1 = Path(__file__).with_name("format-1") / "initial.joblib"
CONTENT = FORMAT_1.read_bytes()


def dumped(document):
    joblib.dump(document, file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "options", [{"c": 1}, {"encoding": "raw", "imputation": "zero", "penalty": "none"}]
)
def test_a_saved_and_loaded_model_gives_the_same_answers(options):
    version, values = trained(**options).version, bundled_cases().values
    loaded = artifact.loads(artifact.dumps(version))
    np.testing.assert_equal(loaded.predictor.score(values)[:2], version.predictor.score(values)[:2])
    assert loaded.card == version.card


def test_joblib_opens_it_as_plain_data():
    document = joblib.load(FORMAT_1)
    assert (document["format"], document["card"]["metrics"].keys() >= {"auc"}) == (1, True)
    assert b"colicast" not in CONTENT


def test_any_flipped_bit_is_refused():
    random = np.random.default_rng(0)
    for bit in [*range(8 * 40), *random.integers(8 * len(CONTENT), size=400)]:
        flipped = bytearray(CONTENT)
        flipped[bit // 8] ^= 1 << bit % 8
        with pytest.raises(ArtifactError):
            artifact.loads(bytes(flipped))


def repeating_lists():
    level = [0.0] * 100
    for _ in range(6):
        level = [level] * 100
    return pickle.dumps({"format": 1, "card": level})


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CONTENT[:5000], "cut short"),
        (CONTENT + b"x", "checksum"),
        (dumped({"format": 3}), "format 3, newer"),
        (dumped([1, 2]), "no format number"),
        (dumped({"format": 1, "weights": np.ones(3)}), "Python object"),
        (repeating_lists(), "Python object"),
        (b"\x80\x04Nr\xff\xff\xff\x7f.", "Python object"),
        (b"pulse,pain\n", "not a Colicast model"),
        (CONTENT * 100, "over 1 MiB"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_with_its_cause(content, words):
    with pytest.raises(ArtifactError, match=words):
        artifact.loads(content)


def test_opening_a_file_runs_no_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    with pytest.raises(ArtifactError, match="Python object"):
        artifact.loads(dumped({"format": 1, "card": Trap()}))
    assert not (tmp_path / "ran").exists()


def test_a_right_checksum_does_not_excuse_wrong_contents():
    version = artifact.loads(CONTENT)
    object.__setattr__(version.predictor.death, "weights", np.ones(3))
    with pytest.raises(ArtifactError, match="weights do not fit"):
        artifact.loads(artifact.dumps(version))
