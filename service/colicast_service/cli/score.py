"""`colicast predict` and `colicast evaluate`. Neither writes to the store."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from colicast_data.limits import UNLIMITED
from colicast_service.cli import files
from colicast_service.cli.flags import flags_of, json_flag, open_store, parsed, store_flag
from colicast_service.extras import needs_extra
from colicast_service.options import EvaluateQuery, PredictQuery
from colicast_service.store.durable import replacing

if TYPE_CHECKING:
    from colicast_model.version import Model

SOME_ROWS_FAILED = 3

_model_flag = click.option(
    "--model",
    "model_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Use this model file, and no store.",
)


@click.command()
@click.argument("file", type=files.INPUT)
@click.option(
    "--out", type=files.OUTPUT, help="A .csv, .tsv, .xlsx, .parquet, .json or .jsonl file to write."
)
@flags_of(PredictQuery)
@_model_flag
@store_flag
def predict(
    file: BinaryIO, out: Path | None, model_file: Path | None, store: str | None, **flags: Any
) -> None:
    """Score a table of horses, and print it as CSV with the answers added.

    FILE may be - for standard input. A row that cannot be read gets an error in place of a
    probability, and the exit status is then 3.
    """
    from colicast_data.formats.writing import WRITERS
    from colicast_data.reading.sources.opening import File
    from colicast_model.operations.predict import predict as predict_horses
    from colicast_model.operations.scored_tables import scored_table
    from colicast_service.cli.reports import describe_scoring

    options = parsed(PredictQuery, flags)
    files.check_output(out, [file], endings=WRITERS)
    files.check_standard_output(file)
    model = _model(model_file, store, options.version)
    with files.rewindable(file) as content, files.progress("Scoring", content) as advance:
        predictions = predict_horses(model, File(content), options, UNLIMITED)
        headings, blocks = scored_table(predictions)

        def with_progress() -> Iterator[Any]:
            for block in blocks:
                advance()
                yield block

        with replacing(out) if out else nullcontext(sys.stdout.buffer) as destination:
            WRITERS[out.suffix.lower() if out else ".csv"](destination, headings, with_progress())
            destination.flush()
    click.echo(describe_scoring(predictions), err=True)
    if predictions.failed:
        sys.exit(SOME_ROWS_FAILED)


@click.command()
@click.argument("tables", metavar="FILE...", nargs=-1, required=True, type=files.INPUT)
@files.report_flag
@click.option("--plot", type=files.OUTPUT, help="Draw ROC and calibration in a .png, .svg or .pdf.")
@flags_of(EvaluateQuery)
@json_flag
@_model_flag
@store_flag
def evaluate(
    tables: tuple[BinaryIO, ...],
    report: Path | None,
    plot: Path | None,
    as_json: bool,
    model_file: Path | None,
    store: str | None,
    **flags: Any,
) -> None:
    """Audit the model on a table with outcomes: can it be trusted on these horses?"""
    from colicast_model.operations.evaluate import evaluate as evaluate_cases
    from colicast_model.operations.reports import subject_of
    from colicast_service.cli.reports import describe_evaluation

    options = parsed(EvaluateQuery, flags)
    files.check_output(plot, tables, "--plot", (".png", ".svg", ".pdf"))
    files.check_output(report, tables, "--report", files.REPORT_ENDINGS)
    model = _model(model_file, store, options.version)
    with files.sources(tables) as sources, files.progress("Evaluating"):
        result = evaluate_cases(model, sources, options, UNLIMITED)
    subject = subject_of(result, model.predictor.codebook, result.groups, files.names_of(tables))
    if report:
        files.write_report(report, subject)
    if plot:
        with needs_extra("plots", "--plot"):
            from colicast_model.audit.plots import assessment_figure
        with replacing(plot) as image:
            assessment_figure(result).savefig(image, format=plot.suffix[1:].lower())
    click.echo(
        result.model_dump_json(indent=2)
        if as_json
        else describe_evaluation(subject, result.columns)
    )


def _model(file: Path | None, place: str | None, version: str | None) -> "Model":
    from colicast_model import artifact
    from colicast_model.version import bundled_model

    if file and version:
        raise click.UsageError("Give --model or --version, not both.")
    if file:
        return artifact.read(file)
    store = open_store(place)
    return store.load(version or "active") if version or store.names() else bundled_model()
