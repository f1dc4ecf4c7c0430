"""Every `sh` and `python` block in the README and the docs is run.

A `shell` block is not: it installs something, never returns, or needs Docker or a cluster.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from colicast_data.codebook.findings import Measured
from colicast_data.colic.findings import COLIC
from tests.harness import ROOT, TOKEN

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=lambda page: page.name)
def test_the_commands_work(page, server, store, tmp_path):
    for name in ("docs", "model"):
        (tmp_path / name).symlink_to(ROOT / name)
    script = 'curl() { command curl --silent --noproxy "*" --fail-with-body "$@"; }\n'
    script += "".join(blocks(page, "sh")).replace("localhost:8000", f"localhost:{server.port}")
    variables = {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "COLICAST_STORE": str(store),
        "COLICAST_TOKEN": TOKEN,
    }
    command = ["bash", "-euxo", "pipefail", "-c", script]
    run = subprocess.run(
        command, cwd=tmp_path, env=os.environ | variables, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr[-1000:] + run.stdout[-1000:]


def test_the_python_examples_print_what_they_say(capsys):
    code = "".join(block for page in PAGES for block in blocks(page, "python"))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code) != []


def test_every_link_leads_somewhere():
    links = [
        (p, t) for p in PAGES for t in re.findall(r"\]\((?!https:)([^)#]+)", p.read_text("utf-8"))
    ]
    assert links
    assert [target for page, target in links if not (page.parent / target).exists()] == []


def levels_of(field):
    return ", ".join([field.codes, *(level.label for level in field.levels if level.between)])


def findings_table():
    lines = ["| # | Name | Meaning | Values | Other headings |", "| --- | --- | --- | --- | --- |"]
    for position, field in enumerate(COLIC.fields.values(), 1):
        values = field.ranges if isinstance(field, Measured) else levels_of(field)
        row = [
            position if position <= 21 else "",
            f"`{field.name}`",
            field.title,
            values,
            ", ".join(field.spellings),
        ]
        lines.append("| " + " | ".join(map(str, row)) + " |")
    return "\n".join(lines)


def test_the_reference_table_is_the_declaration():
    assert findings_table() in (ROOT / "docs" / "api.md").read_text("utf-8"), findings_table()
