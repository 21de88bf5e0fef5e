from typing import Annotated

import typer

from vgt_cli.cli.common import AsJson, Directory, Run


def command(
    port: Annotated[int, typer.Option("--port", min=0, max=65535, metavar="N", help="0: any free one.")] = 0,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
    directory: Directory = None,
    as_json: AsJson = False,
) -> None:
    """Import, check and listen in a page of your browser.

    Example: vgt studio --port 8123
    """
    with Run(directory, as_json):
        raise NotImplementedError
