"""`colicast models`."""

from typing import BinaryIO

import click

from colicast_data.problems import printable
from colicast_service.cli.flags import json_flag, open_store, outer_store_flag, store_flag


@click.group()
@outer_store_flag
def models() -> None:
    """List, show, activate, import and delete versions."""


@models.command("list")
@json_flag
@store_flag
def list_versions(as_json: bool, store: str | None) -> None:
    """List the versions, newest first. A star marks the active one."""
    from colicast_service.cli.reports import describe_catalogue
    from colicast_service.store.catalogue import catalogue_of

    catalogue = catalogue_of(open_store(store))
    click.echo(catalogue.model_dump_json(indent=2) if as_json else describe_catalogue(catalogue))


@models.command()
@click.argument("version")
@json_flag
@store_flag
def show(version: str, as_json: bool, store: str | None) -> None:
    """Show a version's model card. `active` works as a version."""
    from colicast_service.cli.reports import describe_card
    from colicast_service.store.catalogue import card_of

    versions = open_store(store)
    card, codebook = card_of(versions, version), versions.load(version).predictor.codebook
    click.echo(card.model_dump_json(indent=2) if as_json else describe_card(card, codebook))


@models.command()
@click.argument("version")
@store_flag
def activate(version: str, store: str | None) -> None:
    """Serve a version. This is also the rollback."""
    open_store(store).activate(version)
    click.echo(f"Version {version} is active.")


@models.command("import")
@click.argument("file", type=click.File("rb"))
@store_flag
def import_file(file: BinaryIO, store: str | None) -> None:
    """Add a model file to the store. It is activated only if no version is active."""
    from colicast_model.artifact import MAX_BYTES, ArtifactError

    versions = open_store(store)
    try:
        name = versions.add(file.read(MAX_BYTES + 1)).name
    except ArtifactError as error:
        raise click.ClickException(f"{printable(str(file.name))} {error}.") from None
    if versions.activate_if_first(name):
        click.echo(f"Imported version {name}. It is active.")
    else:
        click.echo(f"Imported version {name}. To serve it: colicast models activate {name}")


@models.command()
@click.argument("version")
@store_flag
def delete(version: str, store: str | None) -> None:
    """Delete a version that is not active."""
    open_store(store).delete(version)
    click.echo(f"Deleted version {version}.")
