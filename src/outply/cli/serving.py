"""The `serve` command."""

import threading
from typing import Annotated

import typer

from outply.cli import arguments
from outply.cli.console import complain, say
from outply.errors import OptionError

app = typer.Typer()


@app.command()
def serve(
    games: Annotated[
        list[str] | None,
        typer.Argument(metavar="[GAME]...", help="Your own games, beside the built-in ones."),
    ] = None,
    parameters: arguments.Parameters = None,
    port: Annotated[int | None, typer.Option(help="8642 by default; 0 for any free one.")] = None,
    host: Annotated[str, typer.Option(help="Where to listen.")] = "127.0.0.1",
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="SITE", help="A site whose pages may call the API. May be repeated."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Play, analyse and learn in a browser, or answer other programs in JSON."""
    import webbrowser

    from outply.web import server
    from outply.web.catalogue import Catalogue

    if parameters and not games:
        raise OptionError("Name the game that --set is for.")

    def ready(address: str) -> None:
        say(f"outply is at {address}")
        if host not in ("127.0.0.1", "localhost", "::1"):
            complain("Anyone who can reach this machine can use it. There is no password.")
        complain("Ctrl-C stops it.")
        if browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    catalogue = Catalogue(games or [], arguments.parameters_of(parameters))
    server.serve(catalogue, host, port, allow_origin or [], ready)
