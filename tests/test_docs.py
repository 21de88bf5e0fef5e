"""The manual describes the product that is here."""

import re
import shlex
from pathlib import Path

import pytest

from tests.projects import run_vgt
from tests.wavs import write_wav
from vgt_cli.project.settings import RULES
from vgt_cli.project.settings_file import parse_settings

ROOT = Path(__file__).resolve().parent.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[ROOT / page], re.DOTALL)


def test_every_diagnostic_code_is_documented():
    raised = re.compile(
        r'(?:error|warning|refusal|TakeError|BadValue)\(\s*(?:file,\s*)?"([a-z]+(?:-[a-z]+)*)",'
    )
    sources = [path.read_text(encoding="utf-8") for path in ROOT.glob("vgt_cli/**/*.py")]
    codes = {*RULES, *(code for source in sources for code in raised.findall(source))}
    assert len(codes) > 100
    assert sorted(code for code in codes if not any(f"`{code}`" in text for text in PAGES.values())) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", PAGES[page]):
        target = (page.parent / file).resolve() if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[target], re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", ["settings", "audio", "cluster", "integration"])
def test_the_settings_shown_are_valid(page):
    examples = blocks(f"docs/{page}.md", "toml")
    assert examples
    for example in examples:
        assert parse_settings(example.encode()).platforms


def test_the_readmes_quick_start(tmp_path, monkeypatch):
    for name in ("hello_01", "hello_02"):
        write_wav(tmp_path / f"recordings/{name}.wav", seconds=0.2, hz=300 + len(name))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VGT_AUDIO_BACKEND", "null")
    for line in blocks("README.md", "sh")[1].splitlines():
        for command in line.split("&&"):
            program, *words = shlex.split(command, comments=True)
            if program == "cd":
                monkeypatch.chdir(words[0])
            elif words != ["studio"]:
                result = run_vgt(*words)
                assert result.status == 0, result.text
    assert run_vgt("verify", "dist/desktop").status == 0


def test_the_readmes_python_example(built_sample, monkeypatch, capsys):
    monkeypatch.chdir(built_sample)
    names = {}
    exec(blocks("README.md", "python")[0], names)
    assert names["block"].shape == (1024, 2)
    assert "You again?" in capsys.readouterr().out
