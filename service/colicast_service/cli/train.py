"""`colicast train`."""

import json
from pathlib import Path
from typing import Any, BinaryIO

import click

from colicast_service.cli import files
from colicast_service.cli.flags import flags_of, json_flag, open_store, parsed, store_flag
from colicast_service.options import TrainOptions
from colicast_service.store.durable import write_checked

_TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".data", ".xls", ".xlsx", ".parquet", ".json", ".jsonl")


@click.command()
@click.argument("tables", metavar="[FILE]...", nargs=-1, type=files.INPUT)
@click.option("--out", type=files.OUTPUT, help="Write the model to this file, not to the store.")
@flags_of(TrainOptions)
@json_flag
@store_flag
def train(
    tables: tuple[BinaryIO, ...], out: Path | None, as_json: bool, store: str | None, **flags: Any
) -> None:
    """Fit, validate and save a model. With no FILE, use the bundled cases."""
    from colicast_service.cli.reports import describe_training
    from colicast_service.store import publishing

    options, versions = parsed(TrainOptions, flags), open_store(store)
    files.check_output(out, tables)
    if out and out.suffix.lower() in _TABLE_ENDINGS:
        raise click.BadParameter("This names a table. End it with .joblib.", param_hint="--out")
    base = publishing.named_base(versions, options)
    cases, columns = files.read_labelled(tables, options) if tables else (None, None)
    with files.progress("Training"):
        trained = publishing.prepare(cases, columns, options, base)
    if out:
        write_checked(out, trained.artifact)
        reason = " ".join(
            [*trained.doubts, "To serve it, run `colicast models import` on the file."]
        )
        answer = publishing.TrainingAnswer(
            **dict(trained.card), active=False, reason=reason, columns=columns
        )
    else:
        answer = publishing.publish(versions, trained)
    path = str(out) if out else versions.location_of(answer.version)
    if as_json:
        click.echo(json.dumps({"path": path, **answer.model_dump(mode="json")}, indent=2))
    else:
        click.echo(describe_training(answer, path))
