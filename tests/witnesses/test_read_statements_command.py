import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from hosting.cli import SERVERLESS
from witnesses.limits import LONG_TEXT

NOTHING = {"answers": {}, "sex": None, "age": None, "height_cm": None}


def run(tmp_path, content, *options):
    (file := tmp_path / "statements.txt").write_bytes(content)
    call_command("read_statements", file, *options, stdout=(out := StringIO()))
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_line_gives_one_line_however_the_file_was_saved(tmp_path, encoding):
    text = "Tall man, late 20s, 5'10 to 6'\r\n\r\nUna señora de 40 años, con pecas\r\n"
    printed = run(tmp_path, text.encode(encoding), "--json")
    assert [json.loads(line) for line in printed.splitlines()] == [
        {"answers": {"height": 4}, "sex": "M", "age": [25, 29], "height_cm": [178, 183]},
        NOTHING,
        NOTHING | {"answers": {"freckles": 4}, "sex": "F", "age": [40, 40]},
    ]


def test_plain_output_shows_the_words_behind_each_fact(tmp_path):
    assert "  beard: 1, from “no beard”" in run(tmp_path, b"He had no beard").splitlines()


def test_an_empty_file_gives_nothing(tmp_path):
    assert run(tmp_path, b"", "--json") == ""


def test_a_line_that_is_too_long_is_refused_by_its_number(tmp_path):
    with pytest.raises(CommandError, match="Line 2 is longer than 10,000"):
        run(tmp_path, b"tall\n" + b"a" * (LONG_TEXT + 1))


def test_a_file_that_is_not_text_is_refused(tmp_path):
    with pytest.raises(CommandError, match="not plain text"):
        run(tmp_path, b"PK\x03\x04" + bytes(range(256)) * 4)


def test_it_starts_no_server():
    assert "read_statements" in SERVERLESS
