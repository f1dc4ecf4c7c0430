"""The files that commands read and write, and the progress bar over them."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import click

from colicast_data.cases import Cases
from colicast_data.problems import BadInputError, printable
from colicast_data.reading_options import Columns, ReadingOptions

INPUT = click.File("rb")
OUTPUT = click.Path(dir_okay=False, path_type=Path)


def check_output(out: Path | None, inputs: Iterable[BinaryIO], flag: str = "--out") -> None:
    """Refuse, before any work, an output that cannot be written or that would replace an input."""
    if out is None:
        return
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


def read_labelled(files: Iterable[BinaryIO], options: ReadingOptions) -> tuple[Cases, Columns]:
    from colicast_data.files.labelled import read_cases
    from colicast_data.files.table import Table

    parts, columns = [], Columns(read={}, not_read=[])
    for given in files:
        try:
            with rewindable(given) as file, progress("Reading", file) as advance:
                table = Table(file, options, labelled=True)
                parts.append(read_cases(table, advance))
        except BadInputError as error:
            raise click.ClickException(f"{printable(str(given.name))}: {error}") from None
        columns.read |= table.columns.read
        columns.not_read += [
            name for name in table.columns.not_read if name not in columns.not_read
        ]
    return Cases.joined(parts), columns
