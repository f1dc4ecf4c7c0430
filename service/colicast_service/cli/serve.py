"""`colicast serve`."""

from typing import Any

import click

from colicast_service.cli.flags import flags_of, open_store, parsed, store_flag
from colicast_service.runtime.settings import Settings


@click.command()
@flags_of(Settings, from_environment=True)
@store_flag
def serve(store: str | None, **flags: Any) -> None:
    """Serve the active model over HTTP.

    An empty store is first given a model of the bundled cases. COLICAST_TOKEN guards every change
    to the store. If it is not set, a token is made and printed.
    """
    from colicast_service.runtime import server

    server.serve(open_store(store), parsed(Settings, flags))
