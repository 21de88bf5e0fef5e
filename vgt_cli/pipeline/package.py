"""The CI step: validate, build, archive, verify. The last package stands until the new one is proven."""

import hashlib
import json
import shutil
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from vgt_cli.bank import layout
from vgt_cli.core.diagnostics import Diagnostic, InputError, Place, error, has_errors
from vgt_cli.core.files import DRAFT_PREFIX, check_writable, file_sha256, holds, replace, write_file
from vgt_cli.core.locales import COMMON
from vgt_cli.core.names import name_key
from vgt_cli.pipeline.build import build
from vgt_cli.pipeline.manifest import (
    FORMAT,
    MANIFEST,
    PATCH_ARCHIVE,
    PATCH_LIST,
    Content,
    Manifest,
    ShippedLine,
    read_manifest,
)
from vgt_cli.pipeline.shipped import check_shipped
from vgt_cli.pipeline.stamps import list_files
from vgt_cli.pipeline.survey import is_junk
from vgt_cli.pipeline.validate import validate
from vgt_cli.pipeline.verify import verify_package
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.project.platform import Platform
from vgt_cli.project.root import SETTINGS_PLACE
from vgt_cli.project.settings import Settings
from vgt_cli.rules.model import Module

_MEGABYTE = 1_000_000


class Patch(NamedTuple):
    changed: list[str]
    removed: list[str]


class PackageResult(NamedTuple):
    folder: Path
    manifest: Manifest
    patch: Patch | None
    transcoded: int
    banks_written: int
    diagnostics: list[Diagnostic]


def package(
    workspace: Workspace,
    platform: Platform,
    *,
    strict: bool = False,
    since: Path | None = None,
    allow_scratch: bool = False,
    scheduler: str | None = None,
) -> PackageResult:
    """Hold the write lock, in a workspace that rehashes. Raises InputError with all diagnostics."""
    settings = workspace.settings
    shipped = _shipped_manifest(since, platform) if since else None
    found = validate(workspace, None if allow_scratch else _scratch_takes)
    if shipped:
        found += settings.apply_rules(check_shipped(workspace.ids.book, shipped.lines))
    _stop_if_failed(found, strict)

    built = build(workspace, platform, scheduler=scheduler)
    found = list(dict.fromkeys([*found, *built.diagnostics]))
    # Finder and Explorer may drop a file of theirs into the folder at any moment.
    sizes = {path: size for path, size, *_ in sorted(list_files(str(built.folder))) if not is_junk(path)}
    found += _check_sizes(sizes, settings, platform)
    _stop_if_failed(found, strict)

    folder = workspace.project.dist_folder(platform.name)
    stage = folder.with_name(DRAFT_PREFIX + folder.name)
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir(parents=True)
    try:
        manifest, patch = _archive(workspace, platform, built.folder, list(sizes), shipped, stage)
        if faults := verify_package(stage, workspace.progress)[1]:
            raise InputError(*found, *faults)
        _publish(stage, folder, manifest)
    except OSError as failure:
        failure.filename = failure.filename or str(folder)
        raise
    finally:
        shutil.rmtree(stage, ignore_errors=True)
    return PackageResult(folder, manifest, patch, built.transcoded, built.banks_written, found)


def _shipped_manifest(since: Path, platform: Platform) -> Manifest:
    shipped = read_manifest(since)
    if name_key(shipped.platform) != name_key(platform.name):
        message = f"this manifest is of platform `{shipped.platform}`, not `{platform.name}`"
        raise InputError(
            error("bad-manifest", message, "give --platform, or another manifest", Place(since.as_posix()))
        )
    return shipped


def _stop_if_failed(found: list[Diagnostic], strict: bool) -> None:
    if has_errors(found) or (strict and found):
        raise InputError(*found)


def _scratch_takes(module: Module) -> Iterator[Diagnostic]:
    for line, take in module.numbered_takes():
        if take.is_scratch:
            message = f"the {take.locale} take of `{line.name}` is synthesised"
            hint = "import a recording of it, or package with --allow-scratch"
            yield error("scratch-take", message, hint, Place(take.file))


def module_of(path: str) -> str | None:
    """The module that a built file belongs to; None for an index."""
    parts = path.split("/")
    return None if len(parts) == 1 else parts[2] if len(parts) == 4 else parts[-1].removesuffix(".vgt")


def _check_sizes(sizes: Mapping[str, int], settings: Settings, platform: Platform) -> Iterator[Diagnostic]:
    by_module: dict[str, int] = defaultdict(int)
    for path, size in sizes.items():
        if module := module_of(path):
            by_module[module] += size
    budgets = [
        (f"module `{name}`", size, settings.module(name).max_size_mb) for name, size in by_module.items()
    ]
    for what, size, most in [
        *budgets,
        (f"platform `{platform.name}`", sum(sizes.values()), platform.max_size_mb),
    ]:
        if most is not None and size > most * _MEGABYTE:
            message = f"{what} is {size / _MEGABYTE:,.3f} MB, over its max_size_mb of {most:g}"
            hint = "lower the quality or sample_rate, remove unused takes, or raise max_size_mb"
            yield error("over-budget", message, hint, SETTINGS_PLACE)


def _archive_for(path: str, settings: Settings) -> str:
    module = module_of(path)
    pack = settings.module(module).pack if module else path.removeprefix("index.")[:-4] or layout.BASE_PACK
    kind, _, rest = path.partition("/")
    # Every language needs the common takes, so they are no optional download.
    if kind != "voice" or (locale := rest.partition("/")[0]) == COMMON:
        return f"{pack}.zip"
    return f"voice-{locale}.zip" if pack == layout.BASE_PACK else f"{pack}-voice-{locale}.zip"


def _archive(
    workspace: Workspace,
    platform: Platform,
    built: Path,
    paths: list[str],
    shipped: Manifest | None,
    stage: Path,
) -> tuple[Manifest, Patch | None]:
    archive_of = {path: _archive_for(path, workspace.settings) for path in paths}
    members = defaultdict(list)
    for path, archive in archive_of.items():
        members[archive].append(path)
    files: dict[str, Content] = {}
    for archive, inside in members.items():
        for path, content in _write_zip(stage / archive, built, inside, {}):
            files[path] = content
            workspace.progress("Archiving", len(files), len(paths))

    patch = None
    if shipped:
        changed = [path for path in paths if shipped.files.get(path) != files[path]]
        patch = Patch(changed, sorted(shipped.files.keys() - files.keys()))
        listing = json.dumps({"format": FORMAT, **patch._asdict()}, ensure_ascii=False, indent=1) + "\n"
        members[PATCH_ARCHIVE] = [
            path
            for path, _ in _write_zip(stage / PATCH_ARCHIVE, built, changed, {PATCH_LIST: listing.encode()})
        ]

    archives = {name: _content_of(stage / name) for name in members}
    lines = [
        ShippedLine(module, line.name, line.ids[0], tuple(line.ids[1:]))
        for key, module in workspace.modules.items()
        for line in workspace.ids.lines(key)[0].values()
    ]
    manifest = Manifest(platform.name, archives, files, archive_of, lines)
    write_file(stage / MANIFEST, manifest.text())
    return manifest, patch


def _content_of(path: Path) -> Content:
    return Content(path.stat().st_size, file_sha256(path))


def _write_zip(
    target: Path, built: Path, paths: Sequence[str], extra: Mapping[str, bytes]
) -> Iterator[tuple[str, Content]]:
    """Stored, so that a game can stream from it, and with nothing of the machine or the moment."""
    with zipfile.ZipFile(target, "w") as archive:
        for path in sorted([*paths, *extra]):
            member = zipfile.ZipInfo(path, (1980, 1, 1, 0, 0, 0))
            member.create_system, member.external_attr = 3, 0o100644 << 16
            if path in extra:
                archive.writestr(member, extra[path])
                continue
            hashed = hashlib.sha256()
            with open(f"{built}/{path}", "rb", buffering=0) as file:
                member.file_size = file.seek(0, 2)
                file.seek(0)
                with archive.open(member, "w") as stored:
                    while block := file.read(1 << 18):
                        hashed.update(block)
                        stored.write(block)
            yield path, Content(member.file_size, hashed.hexdigest())


def _publish(stage: Path, folder: Path, manifest: Manifest) -> None:
    """The manifest goes last: until then, the old one does not match the new archives."""
    folder.mkdir(exist_ok=True)
    # By the listing: on Windows `dlc.zip` would open the obsolete `DLC.zip`, and then go with it.
    present = {path.name for path in folder.glob("*.zip")}
    changed = [
        name
        for name, content in manifest.archives.items()
        if name not in present or _content_of(folder / name) != content
    ]
    changed += [] if holds(folder / MANIFEST, (stage / MANIFEST).read_bytes()) else [MANIFEST]
    obsolete = [folder / name for name in sorted(present - manifest.archives.keys())]
    check_writable([*obsolete, *(folder / name for name in changed)])
    for path in obsolete:
        path.unlink()
    for name in changed:
        replace(stage / name, folder / name)
