"""When a command is stopped or cannot finish, it says so in a line and leaves nothing behind."""

import os
import signal
import subprocess

import pytest

from tests.harness import COLICAST, wait_for

ROWS = "HR,Notes\n" + "60,a\n" * 3


def colicast(*words, store, **streams):
    command = [COLICAST, "--store", store, *map(str, words)]
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=buffered, **streams)


def ends_plainly(process, status):
    said = process.communicate(timeout=60)[1]
    assert ("Traceback" in said, "Exception" in said, process.returncode) == (
        False,
        False,
        status,
    ), said
    return said


def test_appending_to_the_input_is_refused(store, tmp_path):
    (sheet := tmp_path / "in.csv").write_text(ROWS)
    with sheet.open("a") as appended:
        assert "input file" in ends_plainly(
            colicast("predict", sheet, store=store, stdout=appended), 2
        )
    assert sheet.read_text() == ROWS


def test_a_full_disk_is_named(store, tmp_path):
    (sheet := tmp_path / "in.csv").write_text(ROWS)
    with open("/dev/full", "w") as full:  # noqa: PTH123
        assert "No space left" in ends_plainly(
            colicast("predict", sheet, store=store, stdout=full), 1
        )


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_ctrl_c_leaves_no_traceback_and_no_file(store, tmp_path, ending):
    (sheet := tmp_path / "in.csv").write_text("HR\n" + "60\n" * 5_000_000)
    process = colicast("predict", sheet, "--out", tmp_path / f"out.{ending}", store=store)
    wait_for(lambda: list(tmp_path.glob(".colicast*")), pause=0.005)
    process.send_signal(signal.SIGINT)
    ends_plainly(process, 1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "store"]


@pytest.mark.parametrize(
    ("rows", "ending", "words"),
    [
        ("60," + "a" * 40_000 + "\n", "xlsx", "a workbook's cell holds"),
        *(
            ("60,a\n" * 500_000 + "Notes,HR\n", ending, "another header")
            for ending in ("csv", "parquet")
        ),
    ],
    ids=range(3),
)
def test_a_late_fault_is_a_message(store, tmp_path, rows, ending, words):
    (sheet := tmp_path / "in.csv").write_text(ROWS + rows)
    process = colicast("predict", sheet, "--out", tmp_path / f"out.{ending}", store=store)
    assert words in ends_plainly(process, 1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "store"]
