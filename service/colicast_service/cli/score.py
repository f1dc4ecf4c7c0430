"""`colicast predict` and `colicast evaluate`. Neither writes to the store."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from colicast_service.cli import files
from colicast_service.cli.flags import flags_of, json_flag, open_store, parsed, store_flag
from colicast_service.extras import needs_extra
from colicast_service.options import EvaluateOptions, PredictOptions
from colicast_service.store.durable import replacing

if TYPE_CHECKING:
    from colicast_model.model import Model

SOME_ROWS_FAILED = 3


@click.command()
@click.argument("file", type=files.INPUT)
@click.option(
    "--out", type=files.OUTPUT, help="A .csv, .tsv, .xlsx, .parquet, .json or .jsonl file to write."
)
@flags_of(PredictOptions)
@store_flag
def predict(file: BinaryIO, out: Path | None, store: str | None, **flags: Any) -> None:
    """Score a table of horses, and print it as CSV with the answers added.

    FILE may be - for standard input. A row that cannot be read gets an error in place of a
    probability, and the exit status is then 3.
    """
    from colicast_data.files.table import Table
    from colicast_data.formats.writing import WRITERS
    from colicast_service.answers import Scorer
    from colicast_service.cli.reports import describe_scoring
    from colicast_service.scored_tables import ScoredTable

    options = parsed(PredictOptions, flags)
    files.check_output(out, [file])
    if (write := WRITERS.get(out.suffix.lower() if out else ".csv")) is None:
        raise click.BadParameter(f"End it with one of: {', '.join(WRITERS)}.", param_hint="--out")
    with files.rewindable(file) as source, files.progress("Scoring", source) as advance:
        table = Table(source, options)
        scored = ScoredTable(table, Scorer(_model(store, options.version)), options.explain)

        def blocks() -> Iterator[Any]:
            for block in scored.blocks():
                advance()
                yield block

        with replacing(out) if out else nullcontext(sys.stdout.buffer) as destination:
            write(destination, scored.headings, blocks())
            destination.flush()
    click.echo(describe_scoring(scored), err=True)
    if scored.failed:
        sys.exit(SOME_ROWS_FAILED)


@click.command()
@click.argument("file", type=files.INPUT)
@click.option("--plot", type=files.OUTPUT, help="Draw ROC and calibration in a .png, .svg or .pdf.")
@flags_of(EvaluateOptions)
@json_flag
@store_flag
def evaluate(
    file: BinaryIO, plot: Path | None, as_json: bool, store: str | None, **flags: Any
) -> None:
    """Report how well the model does on a table with outcomes."""
    from colicast_model import evaluation
    from colicast_service.cli.reports import describe_evaluation

    options = parsed(EvaluateOptions, flags)
    files.check_output(plot, [file], "--plot")
    if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise click.BadParameter("End it with .png, .svg or .pdf.", param_hint="--plot")
    result = evaluation.evaluate(
        _model(store, options.version), *files.read_labelled([file], options)
    )
    if plot:
        with needs_extra("plots", "--plot"):
            from colicast_model.audit.plots import assessment_figure
        with replacing(plot) as image:
            assessment_figure(result).savefig(image, format=plot.suffix[1:].lower())
    click.echo(result.model_dump_json(indent=2) if as_json else describe_evaluation(result))


def _model(place: str | None, version: str | None) -> "Model":
    from colicast_model.model import bundled_model

    store = open_store(place)
    return store.load(version or "active") if version or store.names() else bundled_model()
