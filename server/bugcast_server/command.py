import click


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some clients always pass it
def command() -> None:
    """Run the language server on stdin and stdout."""
    from bugcast_server.server import create_server  # with numpy, which on Windows must load before stdin is read

    create_server().start_io()
