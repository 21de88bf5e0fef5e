from typing import Annotated

import typer

from vgt_cli.cli.common import AsJson, Directory, Run


def command(
    port: Annotated[
        int | None,
        typer.Option("--port", min=0, max=65535, metavar="N", help="0: any free one. Default: 8470 if free."),
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
    directory: Directory = None,
    as_json: AsJson = False,
) -> None:
    """Import, check and listen in a page of your browser.

    Example: vgt studio
    """
    import threading
    import webbrowser

    from vgt_cli.project.root import find_root
    from vgt_cli.studio.server import Server

    with Run(directory, as_json) as run:
        # The settings are not read here: if they are broken, the page says what is wrong with them.
        server = Server(find_root(run.directory), port)
        run.data["url"] = server.url
        run.say("The studio is at ", (server.url, "bold"))
        run.say(("Keep this window open while you use it. Ctrl-C stops it.", "dim"))
    if not no_open:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    server.serve_until_stopped()
