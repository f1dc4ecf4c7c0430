"""`colicast examples`."""

from importlib import import_module
from pathlib import Path
from typing import BinaryIO

import click

from colicast_model.examples import EXAMPLES
from colicast_service.cli import files
from colicast_service.extras import needs_extra
from colicast_service.store.durable import replacing


@click.command()
@click.argument("name", required=False, type=click.Choice(list(EXAMPLES)), metavar="[NAME]")
@click.argument("points", required=False, type=files.INPUT, metavar="[FILE]")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="The folder for the plot. Default: this one.",
)
def examples(name: str | None, points: BinaryIO | None, out: Path) -> None:
    """Run a classic logistic regression experiment, or list them.

    `boundary` takes a FILE of points: two features and a class on each line.
    """
    if name is None:
        click.echo("\n".join(f"{name:10}{shows}" for name, shows in EXAMPLES.items()))
        return
    if points and name != "boundary":
        raise click.UsageError("Only the boundary example takes a file.")
    with needs_extra("plots", "This example"):
        example = import_module(f"colicast_model.examples.{name}")
    if points:
        from colicast_data.reading.points import read_points

        with files.rewindable(points) as file:
            lines, figure = example.run(read_points(file))
    else:
        lines, figure = example.run()
    out.mkdir(parents=True, exist_ok=True)
    with replacing(plot := out / f"{name}.png") as image:
        figure.savefig(image, format="png")
    click.echo("\n".join([*lines, f"Saved {plot}"]))
