"""`colicast train`."""

import json
from pathlib import Path
from typing import Any, BinaryIO

import click

from colicast_model.operations.options import TrainOptions
from colicast_service.cli import files
from colicast_service.cli.flags import flags_of, json_flag, open_store, parsed, store_flag
from colicast_service.store.durable import write_checked

_TABLE_ENDINGS = ".csv .tsv .txt .data .xls .xlsx .ods .parquet .json .jsonl"


@click.command()
@click.argument("tables", metavar="[FILE]...", nargs=-1, type=files.INPUT)
@click.option("--out", type=files.OUTPUT, help="Write the model to this file, not to the store.")
@files.report_flag
@flags_of(TrainOptions)
@json_flag
@store_flag
def train(
    tables: tuple[BinaryIO, ...],
    out: Path | None,
    report: Path | None,
    as_json: bool,
    store: str | None,
    **flags: Any,
) -> None:
    """Fit, validate and save a model. With no FILE, use the bundled cases."""
    from colicast_model.operations.reports import subject_of
    from colicast_model.operations.train import train as train_version
    from colicast_service.cli.reports import describe_training
    from colicast_service.store.publishing import TrainingAnswer, base_and_active, publish

    options, versions = parsed(TrainOptions, flags), open_store(store)
    files.check_output(out, tables)
    files.check_output(report, tables, "--report", files.REPORT_ENDINGS)
    if out and out.suffix.lower() in _TABLE_ENDINGS.split():
        raise click.BadParameter("This names a table. End it with .joblib.", param_hint="--out")
    with files.sources(tables) as sources, files.progress("Training"):
        trained = train_version(sources, options, *base_and_active(versions, options))
    card, codebook = trained.version.card, trained.version.predictor.codebook
    subject = subject_of(card, codebook, trained.groups, files.names_of(tables))
    if report:
        files.write_report(report, subject)
    if out:
        write_checked(out, trained.artifact)
        how = "Use it with --model, or serve it after `colicast models import`."
        answer = TrainingAnswer.of(trained, False, trained.objections, how)
    else:
        answer = publish(versions, trained)
    path = str(out) if out else versions.location_of(answer.version)
    if as_json:
        click.echo(json.dumps({**answer.model_dump(mode="json"), "path": path}, indent=2))
    else:
        click.echo(describe_training(answer, subject, path))
