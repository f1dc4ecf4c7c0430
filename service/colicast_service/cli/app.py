"""The `colicast` command, and how its failures reach the terminal."""

import errno
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from colicast_data.problems import BadInputError, printable
from colicast_service.cli.flags import outer_store_flag
from colicast_service.cli.refusals import describe_refusal
from colicast_service.extras import MissingExtraError
from colicast_service.store.errors import ConflictError, NoSuchVersionError, StoreError

_COMMANDS = {  # The module that has each, and its line in the help.
    "evaluate": ("score", "Audit the model on a table with outcomes."),
    "examples": ("examples", "Run a classic logistic regression experiment, or list them."),
    "models": ("models", "List, show, activate, import and delete versions."),
    "predict": ("score", "Score a table of horses."),
    "serve": ("serve", "Serve the active model over HTTP."),
    "train": ("train", "Fit, validate and save a model."),
}


class _Colicast(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """The group holds only each command's line of help. Import the one that was chosen."""
        name, command, rest = super().resolve_command(ctx, args)
        if name:
            command = getattr(import_module(f"colicast_service.cli.{_COMMANDS[name][0]}"), name)
        return name, command, rest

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
            _drop_unwritable_output()
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(f"{place}{error.strerror or error}")) from None


def _drop_unwritable_output() -> None:
    """Python would try again to write it on exit, and report the same failure a second time."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()


@click.group(
    cls=_Colicast,
    commands=[click.Command(name, short_help=line) for name, (_, line) in _COMMANDS.items()],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="colicast")
@outer_store_flag
def main() -> None:
    """Estimate a colicky horse's chance of survival from its examination."""
