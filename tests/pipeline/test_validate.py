"""What validate finds, and how each format shows it."""

import sys
from xml.etree import ElementTree

import openpyxl
import pytest

from tests.projects import VGT
from tests.wavs import write_wav


def test_everything_is_reported_in_one_run_at_its_cell(game):
    game.settings("[modules.vilage]\npack = 'dlc'")
    game.add("village", "hello_guard")
    rows = ["Event,Line,Probabilty,Type,Text,Text:ja", "a,hello_gaurd,,randum,Hi,", "b,x:y,,,,"]
    game.sheet("village", *rows, name="events.xlsx")
    game.write("modules/village/audio/en/cut.wav", b"RIFF\x24\0\0\0WAVEfmt ")
    write_wav(game.root / "modules/village/audio/fr/hello.wav")
    game.write("modules/loose.csv", "Event,Line\n")
    before = game.sources()

    result = game.run("validate")
    assert result.status == 1
    assert game.sources() == before
    assert all(
        list(each) == ["code", "severity", "file", "sheet", "cell", "message", "hint"]
        for each in result["diagnostics"]
    )
    assert all(each["hint"] for each in result["diagnostics"])
    for code, cell, suggestion in [
        ("unknown-column", "C1", "Probability"),
        ("bad-choice", "D2", "random"),
        ("bad-name", "B3", ""),
        ("missing-take", "B2", "did you mean `hello_guard`"),
        ("missing-text", "F2", "Text:ja"),
        ("unused-take", None, "hello_gaurd"),
        ("unused-setting", None, "did you mean `village`"),
        ("unknown-locale", None, "voice_locales"),
        ("misplaced-sheet", None, "configs/"),
    ]:
        assert (result.found(code)[0]["cell"], suggestion in result.found(code)[0]["hint"]) == (cell, True), (
            code
        )
    assert any(
        each["file"].endswith("cut.wav") and each["severity"] == "error" for each in result["diagnostics"]
    )


def test_rules_and_strict_decide_what_fails(game):
    game.sheet("village", "Event,Line", "a,unrecorded")
    assert (game.run("validate").status, game.run("validate", "--strict").status) == (0, 1)
    game.ok("build-modules")
    game.settings("[rules]\nmissing-take = 'error'")
    assert game.run("validate").errors == game.run("build-modules").errors == ["missing-take"]
    game.settings("[rules]\nmissing-take = 'off'")
    assert game.ok("validate", "--strict")["diagnostics"] == []


def test_subtitles_are_wanted_only_where_a_player_would_miss_them(game):
    game.sheet("village", "Event,Line,Text,Text:de,Text:de-CH", "a,hello,Hello,Hallo,", "b,grunt,,,")
    game.sheet("castle", "Event,Line,Text", "a,halt,Halt")
    game.sheet("sounds", "Event,Line", "a,bleep")
    game.add("village", "grunt", locale="common")
    assert [each["message"] for each in game.ok("validate").found("missing-text")] == [
        "module `castle` has no de subtitles, though other modules do"
    ]


def test_many_warnings_do_not_bury_one_error(game):
    game.sheet("village", "Event,Line,Chance", *(f"e{n},line{n}," for n in range(700)), "bad,line0,often")
    lines = game.text("validate").out.splitlines()
    assert len(lines) < 15
    assert lines[0] == "warning[missing-take] x 700"
    assert "modules/village/events.csv:C702" in lines[-3]
    assert lines[-1] == "1 error, 700 warnings"
    assert len(game.text("validate", "--all").out.splitlines()) > 700


NASTY = "[whispers] <b>&%0A\n::error::\x1b[31m :smile:"


@pytest.fixture
def nasty(game):
    game.sheet("village", "Event,Line,Text", "a,hello,Hello", name="a,b.csv")
    game.add("village", "hello")
    game.sheet("village", "Event,Line,Text", ["a", "hello", NASTY], name="a,b.csv")
    return game


def test_text_stays_text_in_a_pipe_in_github_and_in_junit(nasty):
    assert r"[whispers] <b>&%0A\n::error::\x1b[31m :smile:" in nasty.text("validate").out

    annotation, summary = nasty.text("validate", "--format", "github").out.splitlines()
    assert annotation.startswith("::warning file=modules/village/a%2Cb.csv,line=2,title=stale-take::")
    assert "<b>&%250A%0A::error::" in annotation
    assert summary == "0 errors, 1 warning"

    suite = ElementTree.fromstring(nasty.text("validate", "--format", "junit", "--strict").out)[0]
    assert (suite.get("tests"), suite.get("failures")) == ("1", "1")
    assert "[whispers] <b>&%0A\n::error::" in suite.find("testcase/failure").text


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_unless_told_not_to(nasty, monkeypatch, no_color):
    import contextlib
    import os
    import subprocess

    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("NO_COLOR", no_color)
    ours, theirs = os.openpty()
    subprocess.run([*VGT, "-C", nasty.root, "validate"], stdout=theirs, stderr=theirs, check=True)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError):
        while piece := os.read(ours, 4096):
            shown += piece
    os.close(ours)
    assert (b"\x1b[" in shown) == (not no_color)
    assert rb"[whispers] <b>&%0A\n::error::\x1b[31m :smile:" in shown


def test_junit_is_whole_when_all_is_well_and_when_the_settings_are_not(game):
    assert ElementTree.fromstring(game.text("validate", "--format", "junit").out).get("failures") == "0"
    game.write("configs/vgt.toml", "source_locale = ")
    assert ElementTree.fromstring(game.text("validate", "--format", "junit").out).get("failures") == "1"


def test_a_regional_voice_goes_stale_with_its_languages_text(game):
    game.settings(voices=("en-US",))
    game.sheet("village", "Event,Line,Text", "a,hello,Hello")
    game.add("village", "hello", locale="en-US")
    game.sheet("village", "Event,Line,Text", "a,hello,Goodbye")
    assert [each["cell"] for each in game.ok("validate").found("stale-take")] == ["C2"]


def test_a_cell_that_still_has_a_renamed_line_is_told_the_new_name(game):
    game.sheet("village", "Event,Line", "a,hello")
    game.add("village", "hello")
    game.ok("rename", "village/hello", "village/hi")
    assert "renamed to `village/hi`" in game.ok("validate").found("missing-take")[0]["hint"]


def test_a_sheet_in_a_subfolder_is_not_passed_over_in_silence(game):
    for name in ("events.csv", "sheets/more.csv", "#old/events.csv"):
        game.sheet("village", "Event,Line", "a,hello", name=name)
    assert [each["file"] for each in game.ok("validate").found("unread-sheet")] == [
        "modules/village/sheets/more.csv"
    ]


def test_a_second_tab_with_other_names_for_event_and_line_is_an_error(game):
    book = openpyxl.load_workbook(path := game.sheet("village", "Event,Line", "a,hello", name="events.xlsx"))
    tab = book.create_sheet("More")
    for row in (["Event Name", "File Name", "Subtitle"], ["b", "bye", "Bye."]):
        tab.append(row)
    book.save(path)
    assert [each["sheet"] for each in game.run("validate").found("no-header")] == ["More"]
