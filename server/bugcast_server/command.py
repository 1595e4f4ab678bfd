"""`bugcast server`."""

import click


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Some clients always pass it.
def command() -> None:
    """Run the language server on stdin and stdout."""
    from bugcast_server.server import create_server  # It loads numpy, which Windows needs before stdin is read.

    create_server().start_io()
