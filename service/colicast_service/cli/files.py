"""The files that commands read and write, and the progress bar over them."""

import io
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from colicast_service.store.durable import write_checked

if TYPE_CHECKING:
    from colicast_data.reading.sources.opening import File
    from colicast_model.audit.subject import Subject

INPUT = click.File("rb")
OUTPUT = click.Path(dir_okay=False, path_type=Path)
REPORT_ENDINGS = (".html", ".htm")

report_flag = click.option("--report", type=OUTPUT, help="Write the audit as one .html file.")


def check_standard_output(file: BinaryIO) -> None:
    """Refuse `>> input`, which would go on reading its own output."""
    with suppress(io.UnsupportedOperation):
        found = os.fstat(sys.stdout.fileno())
        if stat.S_ISREG(found.st_mode) and os.path.samestat(found, os.fstat(file.fileno())):
            raise click.UsageError("The output goes to the input file. Choose another.")


def check_output(
    out: Path | None, inputs: Iterable[BinaryIO], flag: str = "--out", endings: Collection[str] = ()
) -> None:
    """Refuse, before any work, an output that cannot be written or that would replace an input."""
    if out is None:
        return
    if endings and out.suffix.lower() not in endings:
        raise click.BadParameter(f"End it with one of: {', '.join(endings)}.", param_hint=flag)
    if not out.parent.is_dir():
        raise click.BadParameter(f"The folder {out.parent} does not exist.", param_hint=flag)
    if out.exists() and any(os.path.samestat(out.stat(), os.fstat(f.fileno())) for f in inputs):
        raise click.BadParameter("This is the input file. Choose another name.", param_hint=flag)
    if out.exists() and not out.is_file():
        raise click.BadParameter(f"{out} is not an ordinary file.", param_hint=flag)


@contextmanager
def rewindable(file: BinaryIO) -> Iterator[BinaryIO]:
    """The reader goes over a file's start twice, so a pipe is first copied to a nameless file."""
    if file.seekable():
        yield file
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(file, copy)
        copy.seek(0)
        yield copy


@contextmanager
def progress(doing: str, file: BinaryIO | None = None) -> Iterator[Callable[[], None]]:
    """Show a bar on a terminal. Calling what this yields moves it to the file's position."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(doing, total=os.fstat(file.fileno()).st_size if file else None)
        yield lambda: bar.update(task, completed=file.tell() if file else 0)


@contextmanager
def sources(files: Iterable[BinaryIO]) -> Iterator[list["File"]]:
    from colicast_data.reading.sources.opening import File

    with ExitStack() as opened:
        yield [File(opened.enter_context(rewindable(file)), _name(file)) for file in files]


def write_report(path: Path, subject: "Subject") -> None:
    from colicast_model.audit.report import report

    write_checked(path, report(subject).encode())


def names_of(files: Iterable[BinaryIO]) -> str | None:
    return ", ".join(Path(name).name for file in files if (name := _name(file))) or None


def _name(file: BinaryIO) -> str:
    name = str(getattr(file, "name", ""))
    return "" if name.startswith("<") else name
