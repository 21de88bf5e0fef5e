"""Do the IDs that players already have still mean the same lines?"""

from collections.abc import Iterable, Iterator

from vgt_cli.core.diagnostics import Diagnostic, Place, error, warning
from vgt_cli.pipeline.manifest import ShippedLine
from vgt_cli.project.ids import IdBook
from vgt_cli.project.paths import IDS_LOCK


def check_shipped(book: IdBook, shipped: Iterable[ShippedLine]) -> Iterator[Diagnostic]:
    hint = "restore the lock files from version control, then use `vgt rename` or `vgt remove`"
    for module, line, first, aliases in shipped:
        place = Place(f"modules/{module}/{IDS_LOCK}")
        for resource_id in (first, *aliases):
            owner = book.owners.get(resource_id)
            was = f"ID {resource_id} shipped as `{module}/{line}`"
            if owner and not book.has_been(owner, module, line):
                message = f"{was}, but is now `{owner.module}/{owner.line}`"
                merged = any(book.has_been(each, module, line) for each in book.history[resource_id])
                remedy = "run `vgt repair --shipped MANIFEST` to give that line a new ID" if merged else hint
                yield error("id-changed-owner", message, remedy, place)
            elif resource_id not in book.history:
                if now := book.claims(module, line):
                    yield error(
                        "id-changed-owner", f"{was}, but that line now has ID {now[0].id}", hint, place
                    )
                else:
                    yield warning(
                        "lost-id", f"{was} and is in no lock file, so it could be used again", hint, place
                    )
