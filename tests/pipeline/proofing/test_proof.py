import pytest

from tests import needs
from tests.pipeline.proofing.conftest import ROWS, configure, ctrl_c_at_clip, flagged, verdicts
from tests.projects import tree
from tests.wavs import write_wav
from vgt_cli.project.locks import appended
from vgt_cli.project.proofs import RIGHT, Judgement, parse_proofs, proof_line

VERDICTS = {
    "door": "right",
    "river": "wrong",
    "thanks": "wrong",
    "storm": "wrong",
    "hurt": "skipped",
    "mute": "skipped",
}
LOCK = "modules/inn/proof.en.lock"


def reword(game, old, new):
    game.sheet("inn", *([cell.replace(old, new) for cell in row] for row in ROWS))


def test_a_fresh_clone_knows_every_verdict_with_no_model(proofed, no_model):
    before = proofed.sources()
    result = proofed.ok("proof")
    assert verdicts(result) == VERDICTS
    assert result["listened"] == 0
    assert proofed.sources() == before
    takes = {take["line"]: take for take in result["takes"]}
    assert (takes["river"]["instead"], takes["storm"]["instead"]) == ("money", None)
    assert "door" in takes["door"]["heard"]
    for command in ("proof", "validate", "package"):
        result = proofed.ok(command)
        assert flagged(result, "wrong-words") == {"river", "storm"}
        assert flagged(result, "wrong-language") == {"thanks"}


def test_verdicts_do_not_change_the_build(recorded, _proofed):
    recorded.ok("build-modules")
    before = tree(recorded.build)
    recorded.write(LOCK, (_proofed / LOCK).read_bytes())
    assert recorded.ok("package").found("wrong-words")
    assert tree(recorded.build) == before


def test_a_rule_makes_a_finding_an_error(proofed):
    configure(proofed, '[rules]\nwrong-language = "error"')
    assert proofed.run("proof").errors == ["wrong-language"]
    assert proofed.run("package").errors == ["wrong-language"]


def test_without_the_extra_nothing_is_written(recorded, no_model):
    result = recorded.run("proof")
    assert (result.status, result.errors) == (3, ["no-speech"])
    assert not (recorded.root / LOCK).exists()


def test_a_verdict_follows_a_rename_to_another_module(proofed, no_model):
    proofed.sheet("inn", *(row for row in ROWS if row[0] != "river"))
    proofed.sheet("ford", ROWS[0], ["cross", "cross", *ROWS[2][2:]])
    proofed.ok("rename", "inn/river", "ford/cross")
    assert verdicts(proofed.ok("proof", "ford")) == {"cross": "wrong"}


def test_a_verdict_outlives_metadata_and_punctuation(proofed, no_model):
    take = (proofed.root / "modules/inn/audio/en/river.wav").read_bytes() + b"junk\4\0\0\0abcd"
    proofed.write(
        "modules/inn/audio/en/river.wav", take[:4] + (len(take) - 8).to_bytes(4, "little") + take[8:]
    )
    proofed.ok("import", "--no-transcode")
    reword(proofed, "gets dark.", "gets dark!")
    assert verdicts(proofed.ok("proof")) == VERDICTS


def test_required_asks_again_after_new_words_or_new_audio(proofed):
    configure(proofed, "required = true")
    assert not proofed.ok("validate").found("unproofed-take")
    reword(proofed, "outside", "inside")
    write_wav(proofed.root / "modules/inn/audio/en/storm.wav")
    result = proofed.ok("validate")
    assert flagged(result, "unproofed-take") == {"door", "storm"}
    assert flagged(result, "wrong-words") == {"river"}


def test_right_does_not_clear_a_stale_take(proofed):
    reword(proofed, ROWS[2][2], ROWS[3][2])
    result = proofed.ok("proof", "-j", "1")
    assert (verdicts(result)["river"], result["listened"]) == ("right", 1)
    assert proofed.ok("validate").found("stale-take")


def test_only_naming_the_line_overrules(proofed, no_model):
    assert proofed.ok("accept", "--all")["accepted"] == []
    assert len(proofed.ok("accept", "inn/storm")["accepted"]) == 1
    result = proofed.ok("proof")
    assert flagged(result, "wrong-words") == {"river"}
    assert [take["line"] for take in result["takes"] if take["overruled"]] == ["storm"]
    assert verdicts(result)["storm"] == "right"


def test_in_a_merge_an_overrule_wins_and_then_wrong(proofed, no_model):
    def hear_all_as_right():
        content = (proofed.root / LOCK).read_bytes()
        heard = [each for each in parse_proofs(content, LOCK)[0] if each.model]
        lines = [proof_line(each._replace(judgement=Judgement(RIGHT))) for each in heard]
        proofed.write(LOCK, appended(content, lines))

    proofed.git("init", "-b", "main", "--template=")
    proofed.merge(hear_all_as_right, lambda: proofed.ok("accept", "inn/storm"))
    assert verdicts(proofed.ok("proof")) == VERDICTS | {"storm": "right"}


def test_repair_brings_a_verdict_to_a_line_that_another_branch_moved(recorded, _proofed, no_model):
    def move():
        recorded.sheet("inn", *(row for row in ROWS if row[0] != "river"))
        recorded.sheet("ford", ROWS[0], ["cross", "cross", *ROWS[2][2:]])
        recorded.ok("rename", "inn/river", "ford/cross")

    recorded.git("init", "-b", "main", "--template=")
    recorded.merge(move, lambda: recorded.write(LOCK, (_proofed / LOCK).read_bytes()))
    recorded.ok("repair")
    assert flagged(recorded.ok("validate"), "wrong-words") == {"cross", "storm"}
    repaired = recorded.sources()
    recorded.ok("repair")
    assert recorded.sources() == repaired


def test_ctrl_c_loses_nothing(recorded):
    with ctrl_c_at_clip(3):
        assert recorded.run("proof", "-j", "1").status == 130
    result = recorded.ok("proof", "-j", "1")
    assert (verdicts(result), result["listened"]) == (VERDICTS, 1)


def test_a_language_that_the_model_lacks_is_skipped(game, no_model):
    game.settings("[proof]\nrequired = true", voices=("eo",))
    game.sheet("inn", "Event,Line,Text,Text:eo", "hi,hi,Good morning,Bonan matenon")
    game.add("inn", "hi", locale="eo")
    result = game.ok("proof")
    assert (verdicts(result), result["diagnostics"]) == ({"hi": "skipped"}, [])


def test_a_cluster_gives_the_same_verdicts(recorded, tmp_path):
    try:
        from distributed import LocalCluster
    except ImportError:
        needs.missing("distributed")
    with LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=tmp_path,
    ) as cluster:
        assert verdicts(recorded.ok("proof", "--scheduler", cluster.scheduler_address)) == VERDICTS


@pytest.mark.parametrize("setting", ['required = "yes"', "modle = 'tiny'"])
def test_bad_settings_are_refused(game, setting):
    game.settings(f"[proof]\n{setting}")
    assert "proof." in game.run("proof")["diagnostics"][0]["message"]
