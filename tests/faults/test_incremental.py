"""After any edits, an incremental build equals a clean one. VGT_EDIT_SEEDS asks for more runs."""

import itertools
import os
import random
import shutil

import pytest

from tests.faults.injection import injected
from tests.projects import Game, tree
from tests.wavs import wav_bytes

MODULES = ("village", "harbor", "宿")
LINES = ("a", "b", "c", "guard/a", "Guard/É")
HEADER = ("Module", "Event", "Line", "Weight", "If:mood", "Speaker", "Text", "Text:ja")
SHEETS = ("configs/all.xlsx", "configs/more.csv", *(f"modules/{name}/events.csv" for name in MODULES))
PLATFORMS = (
    *('codec = "pcm"', 'codec = "flac"', 'codec = "vorbis"', 'codec = "pcm"\nsample_rate = 8000'),
    *('codec = "pcm"\ntrim_silence = true', 'codec = "pcm"\nloudness_lufs = -20\nloudness_scope = "speaker"'),
)
OPTIONS = (
    *("[modules.village]\npack = 'dlc'", "[modules.harbor]\npack = 'extra'\nmax_instances = 2"),
    *(
        "[defaults]\nmax_cached_events = 4",
        "[fallback.voice]\nja = ['common']",
        "[rules]\nmissing-take = 'off'",
    ),
)


def outputs(game):
    tables = {path: content for path, content in tree(game.root / "modules").items() if "events.json" in path}
    return {**tree(game.build), **tables}


class Editor:
    """Each method named in `EDITS` is one thing that a user might do."""

    def __init__(self, game, seed):
        self.game, self.draw = game, random.Random(seed)
        self.rows = {sheet: [] for sheet in SHEETS}
        self.words = {}
        self.history = []

    def pick(self, choices):
        return self.draw.choice(sorted(choices))

    def files(self, pattern):
        return [path for path in self.game.root.glob(pattern) if path.is_file()]

    def save_sheets(self, sheets):
        for sheet in sheets:
            rows = [[*row, *self.words.get((row[0], row[2]), ["", "", ""])] for row in self.rows[sheet]]
            *_, folder, name = sheet.split("/")
            if rows:
                self.game.sheet(None if folder == "configs" else folder, HEADER, *rows, name=name)
            else:
                (self.game.root / sheet).unlink(missing_ok=True)

    def add_row(self):
        sheet = self.pick(SHEETS)
        module = sheet.split("/")[1] if sheet.startswith("modules") else self.pick(MODULES)
        event = f"e{SHEETS.index(sheet)}{self.pick('xy')}"
        self.rows[sheet].append([module, event, self.pick(LINES), "", ""])
        self.save_sheets([sheet])

    def edit_row(self):
        sheet = self.pick(each for each in SHEETS if self.rows[each] or each == SHEETS[0])
        if rows := self.rows[sheet]:
            row = rows.pop(self.draw.randrange(len(rows)))
            if self.draw.random() < 0.7:
                rows.insert(0, [*row[:3], self.pick(["", "2"]), self.pick(["", "angry", "<3"])])
        self.save_sheets([sheet])

    def edit_words(self):
        if lines := {(row[0], row[2]) for rows in self.rows.values() for row in rows}:
            line = self.pick(lines)
            self.words[line] = [self.pick(each) for each in (["", "Ann"], ["", "Hi.", "Ho."], ["", "やあ"])]
            self.save_sheets(sheet for sheet in SHEETS if line in {(r[0], r[2]) for r in self.rows[sheet]})

    def delete_sheet(self):
        self.rows[sheet := self.pick(SHEETS)].clear()
        self.save_sheets([sheet])

    def audio(self):
        shape = {"hz": self.pick([300, 400, 500]), "dbfs": self.pick([-12, -24]), "lead": self.pick([0, 0.2])}
        return wav_bytes(seconds=0.1, markers=self.pick([(), ((99, "m"),)]), **shape)

    def import_take(self):
        take = self.game.write(f"../in/{self.pick(LINES)}.wav", self.audio())
        place = ("--module", self.pick(MODULES), "--locale", self.pick(["en", "en", "ja", "common"]))
        self.game.run("import", self.game.root.parent / "in", *place, "--new", "--replace", "-j", 1)
        take.unlink()

    def edit_take(self):
        if takes := self.files("modules/*/audio/**/*.wav"):
            take, other = self.pick(takes), self.pick(takes)
            self.draw.choice(
                [
                    take.unlink,
                    lambda: take.write_bytes(self.audio()),
                    lambda: take.write_bytes(other.read_bytes()),
                    lambda: take.with_suffix(".tsv").write_bytes(b"0.05\t%c\n" % self.pick(b"AB")),
                    lambda: take.with_suffix(".tsv").unlink(missing_ok=True),
                    lambda: (
                        take.rename(take.with_name("c.wav")) if not take.with_name("c.wav").exists() else 0
                    ),
                ]
            )()

    def adopt(self):
        self.game.run("import", "--no-transcode")

    def rename(self):
        if lines := self.game.ids():
            self.game.run("rename", self.pick(lines), f"{self.pick(MODULES)}/{self.pick([*LINES, 'A'])}")

    def remove(self):
        if lines := self.game.ids():
            target = self.pick(lines)
            self.game.run("remove", target.split("/")[0] if self.draw.random() < 0.3 else target)

    def edit_settings(self):
        options = "\n".join(each for each in OPTIONS if self.draw.random() < 0.4)
        platform = f'transcoder = "builtin"\n{self.pick(PLATFORMS)}'
        self.game.settings(
            options, voices=self.pick([("en",), ("en", "ja"), ("ja", "en")]), platform=platform
        )

    def spoil_output(self):
        if built := self.files("build/**/*") + self.files("modules/*/events.json"):
            path = self.pick(built)
            self.draw.choice(
                [
                    path.unlink,
                    lambda: path.write_bytes(path.read_bytes()[::-1]),
                    lambda: (
                        path in self.files("build/**/*") and path.with_name("stray.vgt").write_bytes(b"x")
                    ),
                ]
            )()

    def build_one(self):
        if self.game.run("build-modules", self.pick(MODULES), "-j", 1).status == 0:
            self.game.ok("verify", self.game.build)

    def kill_a_build(self):
        with injected("kill", self.draw.randrange(25)):
            self.game.run("build-modules", "-j", 1)

    def switch_branch(self):
        """The sources go back to what they were at some earlier build."""
        if self.history:
            then, now = self.draw.choice(self.history), self.game.sources()
            for path in now.keys() - then.keys():
                (self.game.root / path).unlink()
            for path in then:
                if now.get(path) != then[path]:
                    self.game.write(path, then[path])


EDITS = (
    *(Editor.add_row, Editor.import_take, Editor.edit_take, Editor.spoil_output, Editor.edit_words) * 2,
    *(Editor.edit_row, Editor.delete_sheet, Editor.adopt, Editor.rename, Editor.remove, Editor.edit_settings),
    *(Editor.build_one, Editor.kill_a_build, Editor.switch_branch),
)


@pytest.mark.parametrize("seed", range(int(os.environ.get("VGT_EDIT_SEEDS", "3"))))
def test_an_incremental_build_equals_a_clean_one(game, tmp_path, seed):
    editor, built = Editor(game, seed), 0
    editor.edit_settings()
    for _ in range(5):
        editor.add_row()
        editor.import_take()
    for step in itertools.count():
        edits = editor.draw.choices(EDITS, k=editor.draw.randint(1, 4))
        for edit in edits:
            edit(editor)
        why = (step, [edit.__name__ for edit in edits])
        result = game.run("build-modules", "-j", 1)
        editor.history.append(game.sources())

        clean = Game(tmp_path / "clean")
        for path, content in editor.history[-1].items():
            clean.write(path, content)
        assert result["diagnostics"] == clean.run("build-modules", "-j", 1)["diagnostics"], why
        if result.status == 0:
            built += 1
            assert outputs(game) == outputs(clean), why
        shutil.rmtree(clean.root)
        if built == 20:
            break
        assert step < 100, why


def test_a_stray_folder_among_the_built_audio_goes(game):
    game.add("village", "hello")
    game.ok("build-modules")
    clean = outputs(game)
    game.write("build/desktop/voice/en/village/old/1.wav", b"x")
    game.ok("build-modules")
    assert outputs(game) == clean
