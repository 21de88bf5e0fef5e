"""Build, Package and Accept: the commands' own code, with results for the page."""

from vgt_cli.core.diagnostics import InputError, error
from vgt_cli.core.progress import Progress
from vgt_cli.pipeline.accept import accept
from vgt_cli.pipeline.build import build
from vgt_cli.pipeline.lines import find_line
from vgt_cli.pipeline.package import package
from vgt_cli.pipeline.workspace import writing
from vgt_cli.project.paths import Project
from vgt_cli.studio.activity import Json
from vgt_cli.studio.asked import Asked


def run_build(project: Project, asked: Asked, progress: Progress) -> Json:
    platform = project.settings.platform(asked.optional("platform", str))
    with writing(project, progress=progress) as workspace:
        result = build(workspace, platform)
    return {
        "folder": project.shown(result.folder),
        "modules": result.modules,
        "transcoded": result.transcoded,
        "banks_written": result.banks_written,
        "warnings": len(result.diagnostics),
    }


def run_package(project: Project, asked: Asked, progress: Progress) -> Json:
    platform = project.settings.platform(asked.optional("platform", str))
    with writing(project, progress=progress, rehash=True) as workspace:
        result = package(workspace, platform, allow_scratch=asked.flag("allow_scratch"))
    return {
        "folder": project.shown(result.folder),
        "files": len(result.manifest.files),
        "archives": {name: content.size for name, content in sorted(result.manifest.archives.items())},
        "warnings": len(result.diagnostics),
    }


def run_accept(project: Project, asked: Asked, progress: Progress) -> Json:
    module, name, locale = asked.text("module"), asked.text("line"), asked.text("locale")
    with writing(project, progress=progress) as workspace:
        line = find_line(workspace.load_one(workspace.module_name(module)), name)
        if line.words(locale) != asked.text("words"):
            message = f"the words of `{name}` have changed again"
            raise InputError(error("words-changed", message, "read the new ones, then accept again"))
        return {"accepted": len(accept(workspace, [(module, name)], locale))}
