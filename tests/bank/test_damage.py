"""A damaged bank gives the right answer or names its fault: never other data, nor a false "not found"."""

import struct
from zlib import crc32

import pytest

from tests.bank.samples import ANSWERS, BYTES, META
from vgt_cli.bank.container import EVENTS, INDEX, KIND_NAMES, TEXT, VOICE, IdRange, pack_container

FAULTS = ("not-a-bank", "newer-version", "bad-header", "bad-index", "bad-crc")
every_kind = pytest.mark.parametrize("kind", BYTES, ids=KIND_NAMES.get)


def with_header_field(data, offset, value):
    header = bytearray(data[:44])
    struct.pack_into("<I", header, offset, value)
    return bytes(header) + struct.pack("<I", crc32(header)) + data[48:]


def with_payload(payload):
    """A text bank whose one record, `a`, is these bytes under a good CRC."""
    data = pack_container(TEXT, ["inn", "ja"], [["a", "x" * (len(payload) - 4)]])
    return data[: -len(payload) - 4] + struct.pack("<I", crc32(payload)) + payload


@every_kind
def test_a_bank_of_any_other_length_is_truncated(ask, kind):
    banks = [BYTES[kind][:size] for size in range(len(BYTES[kind]))] + [BYTES[kind] + b"\0"]
    assert ask(kind, banks, []) == [["truncated"]] * len(banks)


@every_kind
def test_every_flipped_byte_is_found_and_misleads_no_look_up(ask, kind):
    whole = BYTES[kind]
    banks = [
        whole[:at] + bytes([whole[at] ^ mask]) + whole[at + 1 :]
        for at in range(len(whole))
        for mask in (0x01, 0x20, 0x80, 0xFF)
    ]
    right = [META[kind], *ANSWERS[kind].values()]
    surveys = ask(kind, banks, [*ANSWERS[kind], ("verify",)])
    assert len(surveys) == len(banks)
    for *answers, verdict in surveys:
        assert verdict in FAULTS
        for answer, expected in zip(answers, right, strict=False):
            assert answer == expected or answer in FAULTS


def test_a_wiped_hash_table_is_not_an_empty_one(ask):
    wiped = BYTES[TEXT][:48] + bytes(80) + BYTES[TEXT][128:]
    assert ask(TEXT, [wiped], [("name", "a")]) == [[META[TEXT], "bad-index"]]


@pytest.mark.parametrize("offset", [16, 20, 24, 28, 32, 36, 40])
def test_a_sound_header_that_points_outside_the_bank_is_refused(ask, offset):
    banks = [with_header_field(BYTES[VOICE], offset, value) for value in (1000, 0x10000000, 0xFFFFFFFF)]
    assert ask(VOICE, banks, []) == [["bad-offset"]] * 3


def test_a_record_that_is_not_one_array_with_a_name_is_refused(ask):
    payloads = [
        b"\x92\xa1a\xa1x\x00",  # a byte too many
        b"\x92\xa1a\xa5xy",  # a string that runs past the end
        b"\xdd\xff\xff\xff\xff\xa1a",  # four billion fields
        b"\x92\x01\xa3xyz",  # a number for a name
        b"\x93\xa1a\xa0\xc1",  # an added field that is no msgpack
        b"\x93\xa1a\xa0\xdf\xff\xff\xff\xff",
    ]
    surveys = ask(TEXT, [with_payload(each) for each in payloads], [("name", "a"), ("verify",)])
    assert [survey[1:] for survey in surveys] == [["bad-record", "bad-record"]] * len(payloads)


@pytest.mark.parametrize(
    ("kind", "record"),
    [
        (EVENTS, ["a", 0]),
        (EVENTS, ["a", 4, []]),
        (EVENTS, ["a", 0, [["line", 1, 1]]]),
        (EVENTS, ["a", 0, [["line", 1, 1, 1, "", [["hp", 6, [1.0], []]]]]]),
        (TEXT, ["a", 5]),
        (VOICE, ["a", 1, 100, 0, 1]),
        (VOICE, ["a", 1, -1, 8000, 1]),
        (INDEX, ["a", ["../en"], []]),
        (INDEX, ["..", [], []]),
        (INDEX, ["a\\b", [], []]),
    ],
)
def test_a_record_of_the_wrong_shape_is_refused(ask, kind, record):
    meta = {EVENTS: ["inn", 8, 256], INDEX: [*META[INDEX][1:], {}, {}]}.get(kind, META[kind][1:])
    [survey] = ask(kind, [pack_container(kind, meta, [record])], [("name", record[0]), ("verify",)])
    assert survey[1:] == ["bad-record", "bad-record"]


@pytest.mark.parametrize(
    ("kind", "record"),
    [
        (EVENTS, ["a", -1, []]),
        (EVENTS, ["a", 0, [[5, 1, 1, 1]]]),
        (EVENTS, ["a", 0, [["line", 1, 1, 1, "", [], 2**62]]]),
        (EVENTS, ["a", 0, [["line", 1, 1, 1, "", [], 0, 0, 0, 1, {"key": 5}]]]),
        (VOICE, ["a", 1, 1.5, 8000, 1]),
        (VOICE, ["a", 1, 1, 8000, 1, b"", [["frame", 5]]]),
    ],
)
def test_verify_finds_a_field_of_the_wrong_type_or_size(ask, kind, record):
    meta = ["inn", 8, 256] if kind == EVENTS else META[kind][1:]
    assert ask(kind, [pack_container(kind, meta, [record])], [("verify",)])[0][1] == "bad-record"


@pytest.mark.parametrize(
    "rest", [["/../x", "en", "en", {}, {}], ["ogg", "en", "en", {}, 5], ["ogg", 5, "en", {"": "en"}, {}]]
)
def test_an_index_with_a_wrong_extension_or_chain_does_not_open(ask, rest):
    meta = ["base", "pc", "vorbis", *rest]
    assert ask(INDEX, [pack_container(INDEX, meta, [])], []) == [["bad-record"]]


def test_verify_finds_id_ranges_that_overlap(ask):
    ids = [IdRange(1, 5, "a"), IdRange(5, 9, "a")]
    bank = pack_container(INDEX, [*META[INDEX][1:], {}, {}], [["a", [], []]], ids)
    assert ask(INDEX, [bank], [("verify",)])[0][1] == "bad-index"
