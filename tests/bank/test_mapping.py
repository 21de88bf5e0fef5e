"""What only the Python readers have: files, and the ways of a mapping."""

import unicodedata

import pytest

from tests.bank.samples import BYTES
from vgt_cli.bank import Bank, BankError, TextBank
from vgt_cli.bank.container import EVENTS, TEXT
from vgt_cli.bank.lines import pack_text


def test_a_file_is_a_mapping_in_the_order_of_its_names(tmp_path):
    (tmp_path / "inn.vgt").write_bytes(BYTES[TEXT])
    with TextBank.open(tmp_path / "inn.vgt") as bank:
        assert list(bank.items()) == [("a", "やあ"), ("guard/B", 'Say "hi"')]
        with pytest.raises(KeyError, match="b"):
            bank["b"]


@pytest.mark.parametrize("key", [7, None, b"a", "\ud800"])
def test_what_is_no_name_is_absent(key):
    assert TextBank.from_bytes(BYTES[TEXT]).get(key) is None


def test_a_decomposed_name_finds_its_record():
    bank = TextBank.from_bytes(pack_text("inn", "ja", {"ガード": "hi"}))
    assert bank[unicodedata.normalize("NFD", "ガード")] == "hi"


@pytest.mark.parametrize(
    ("content", "code"), [(b"", "truncated"), (BYTES[TEXT], "wrong-kind")], ids=["empty", "text"]
)
def test_a_fault_names_the_file(tmp_path, content, code):
    (tmp_path / "inn.vgt").write_bytes(content)
    with pytest.raises(BankError, match=r"inn\.vgt: ") as raised:
        Bank.open(tmp_path / "inn.vgt")
    assert raised.value.code == code


def test_a_folder_is_an_os_error_that_names_it(tmp_path):
    with pytest.raises(OSError) as raised:
        Bank.open(tmp_path)
    assert str(raised.value.filename) == str(tmp_path)


def test_changing_a_result_does_not_change_the_next():
    bank = Bank.from_bytes(BYTES[EVENTS])
    entry = bank["greet"].entries[0]
    entry.data["k"] = "v"
    entry.filters.append("x")
    again = bank["greet"].entries[0]
    assert (again.data, again.filters) == ({}, [])
