"""The `colicast` command, and how its failures reach the terminal."""

import errno
from typing import Any

import click

from colicast_data.problems import BadInputError, printable
from colicast_service.cli.examples import examples
from colicast_service.cli.flags import outer_store_flag
from colicast_service.cli.models import models
from colicast_service.cli.refusals import describe_refusal
from colicast_service.cli.score import evaluate, predict
from colicast_service.cli.serve import serve
from colicast_service.cli.train import train
from colicast_service.extras import MissingExtraError
from colicast_service.store.errors import ConflictError, NoSuchVersionError, StoreError


class _Colicast(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        from colicast_model.artifact import ArtifactError

        try:
            return super().invoke(ctx)
        except BadInputError as error:
            raise click.ClickException(describe_refusal(error)) from None
        except (
            ArtifactError,
            StoreError,
            NoSuchVersionError,
            ConflictError,
            MissingExtraError,
        ) as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # click ends quietly when the reader of a pipe has gone.
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(f"{place}{error.strerror or error}")) from None


@click.group(
    cls=_Colicast,
    commands=[serve, train, predict, evaluate, models, examples],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="colicast")
@outer_store_flag
def main() -> None:
    """Estimate a colicky horse's chance of survival from its examination."""
