"""Make the sample project's workbooks and synthetic takes again. Needs espeak-ng, and VGT installed.

Afterwards, run `vgt import` in the repository to bring the lock files up to date.
"""

import io
import struct
import subprocess
from pathlib import Path

import numpy as np
import soundfile
import soxr

from vgt_cli.sheets.template import starter_workbook

ROOT = Path(__file__).resolve().parent.parent
RATE = 16_000
VOICES = {"Guard": "m3", "Traveller": "f3", "Ferryman": "m7"}

# Line: speaker, English, Japanese, and the Japanese in kana, which is all that the synthesiser reads.
LINES = {
    "guard/hello_01": ("Guard", "Good morning.", "おはよう。", "おはよう"),
    "guard/hello_02": ("Guard", "Welcome to the village.", "村へようこそ。", "むらえ ようこそ"),
    "guard/hello_03": ("Guard", "Move along.", "立ち止まるな。", "たちどまるな"),
    "guard/angry_01": ("Guard", "You again?", "またお前か。", "また おまえか"),
    "guard/knock_01": ("Guard", "Who is there?", "誰だ？", "だれだ"),
    "guard/knock_02": ("Guard", "The gate is closed.", "門は閉まっている。", "もんわ しまっている"),
    "guard/knock_03": ("Guard", "Go home!", "帰れ！", "かえれ"),
    "ferry/ask": ("Traveller", "Can you take me across?", "向こう岸までお願い。", "むこうぎしまで おねがい"),
    "ferry/price": ("Ferryman", "Two coins. Catch the rope!", "二枚だ。縄を取れ！", "にまいだ、なわお とれ"),
    "ferry/thanks": ("Traveller", "Thank you.", "ありがとう。", "ありがとう"),
    "hurt_01": ("Traveller", "That hurt!", "痛い！", "いたい"),
    "hurt_02": ("Traveller", "Just a scratch.", "かすり傷よ。", "かすりきずよ"),
    "hurt_badly": ("Traveller", "I need a healer!", "回復をお願い！", "かいふくお おねがい"),
}
MARKERS = {"ferry/price": "throw_rope"}
ROWS: dict[str, list[dict[str, object]]] = {
    "village": [
        {"Event": "greet", "Type": "random", "Line": "guard/hello_01", "Probability": 40, "Match": "best"},
        {"Line": "guard/hello_02", "Probability": 30},
        {"Line": "guard/hello_03", "Probability": 10},
        {"Line": "guard/angry_01", "Probability": 20, "If:mood": "angry", "Direction": "Through his teeth"},
        {"Event": "knock", "Type": "sequence", "Line": "guard/knock_01", "Order": 1},
        {"Line": "guard/knock_02", "Order": 2},
        {"Line": "guard/knock_03", "Order": 3, "Direction": "Shouting"},
    ],
    "harbor": [
        {"Event": "crossing", "Type": "scene", "Line": "ferry/ask", "Priority": 80},
        {"Line": "ferry/price", "Delay": "0.2..0.5", "Data:animation": "throw"},
        {"Line": "ferry/thanks", "Delay": "0.3"},
    ],
    "combat": [
        {"Event": "hurt", "Type": "shuffle", "Line": "hurt_01", "Cooldown": 0.5, "Scope": "emitter"},
        {"Line": "hurt_02"},
        {"Line": "hurt_badly", "If:hp": "<30"},
    ],
}


def speak(text: str, voice: str, marker: str | None) -> bytes:
    command = ["espeak-ng", "-v", voice, "-a", "70", "-b", "1", "--stdin", "--stdout"]
    spoken = subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
    samples, rate = soundfile.read(io.BytesIO(spoken))
    heard = np.flatnonzero(np.abs(samples) > 0.001)
    samples = np.pad(soxr.resample(samples[heard[0] : heard[-1]], rate, RATE), RATE // 12)
    file = io.BytesIO()
    soundfile.write(file, samples, RATE, "PCM_16", format="WAV")
    body = file.getvalue()[8:]
    if marker:
        frame = len(samples) * 3 // 5
        body += chunk(b"cue ", struct.pack("<III4sIII", 1, 1, frame, b"data", 0, 0, frame))
        body += chunk(b"LIST", b"adtl" + chunk(b"labl", struct.pack("<I", 1) + marker.encode() + b"\0"))
    return chunk(b"RIFF", body)


def chunk(name: bytes, body: bytes) -> bytes:
    return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def main() -> None:
    for module, rows in ROWS.items():
        folder = ROOT / "modules" / module
        for row in rows:
            line = str(row["Line"])
            speaker, english, japanese, kana = LINES[line]
            row.update({"Speaker": speaker, "Text": english, "Text:ja": japanese})
            for locale, text in (("en", english), ("ja", kana)):
                take = folder / "audio" / locale / f"{line}.wav"
                take.parent.mkdir(parents=True, exist_ok=True)
                take.write_bytes(speak(text, f"{locale}+{VOICES[speaker]}", MARKERS.get(line)))
        (folder / "events.xlsx").write_bytes(starter_workbook(module, rows, ["ja"]))


if __name__ == "__main__":
    main()
