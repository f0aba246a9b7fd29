"""The one table reader: encodings, files of other formats, and memory."""

import subprocess
import sys
from datetime import date

import openpyxl
import pytest
import xlwt

from ledger.refusals import Invalid
from mugshots.importing.tables import read_table
from tests.support.importing import zipped
from tests.support.installation import ROOT
from tests.support.rosters import REPORTED, bookings_in


def rows_of(path):
    return list(read_table(path, lambda cell: cell in ("Booking", "Name", "DOB")).rows())


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "utf-8") for name in ("赵洋", "郑军", "Ó", "Đỗ", "Ng’", "Иванов", "김", "علي")),
        *((name, "cp1252") for name in ("José", "Ñ", "O’Neil", "Müller", "Šimek")),
        *(("Muñoz", encoding) for encoding in ("utf-16", "utf-16-le", "utf-16-be", "utf-8-sig")),
        ("Munoz", "utf-16-le"),
    ],
)
def test_text_is_read_in_the_encoding_that_it_was_saved_in(tmp_path, name, encoding):
    (tmp_path / "a").write_bytes(f"Booking,Name\n101,{name}".encode(encoding))
    assert rows_of(tmp_path / "a") == [(2, ["101", name])]


@pytest.mark.parametrize("offset", [2**17 - 1, 2**18 - 2])
def test_utf_8_is_recognised_wherever_its_first_accent_falls(tmp_path, offset):
    (tmp_path / "a").write_text("Booking,Name\n".ljust(offset - 2, "\n") + "1,赵\n", "utf-8")
    assert rows_of(tmp_path / "a")[0][1] == ["1", "赵"]


XML = (REPORTED / "markup-file-a.xml").read_bytes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (XML, "XML transaction is empty"),
        (XML.decode().encode("utf-16"), "XML transaction is empty"),
        (XML.split(b"\n", 1)[1], "XML transaction is empty"),
        (zipped({"a.xml": XML}), "XML transaction is empty"),
        (zipped({"a.xml": XML, "b.xml": XML}), "XML transaction is empty"),
        (b"<?xml version='1.0'?><bookings/>", "XML tables are not read"),
        (b"<table><tr><td>Booking</td></tr></table>", "HTML page"),
        (b'[{"booking": 1}]', "JSON"),
    ],
    ids=["xml", "utf-16", "undeclared", "zipped", "two-zipped", "other-xml", "html", "json"],
)
def test_markup_is_refused_as_what_it_is(tmp_path, content, cause):
    (tmp_path / "a.xls").write_bytes(content)
    with pytest.raises(Invalid, match=cause):
        bookings_in(tmp_path / "a.xls")


def test_a_note_beside_a_workbooks_table_costs_no_row():
    assert [r.problem for r in bookings_in(REPORTED / "workbook-side-note-a.xlsx")] == ["", ""]


def test_an_appended_table_is_read_by_its_own_header(tmp_path):
    (tmp_path / "a").write_text("Booking,Name\n1,Doe\nNAME,BOOKING\nRoe,2\n")
    assert [cells for _, cells in rows_of(tmp_path / "a")] == [["1", "Doe"], ["2", "Roe"]]
    (tmp_path / "a").write_text("Booking,Name\n" + "1,Doe\n" * 60 + "Booking,Name,DOB\n")
    with pytest.raises(Invalid, match=r"Row 62 starts another table.*DOB"):
        rows_of(tmp_path / "a")


def open_document(gap):
    """An .ods file with a stray cell `gap` rows below its table."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    aside = '<table:table-cell table:number-columns-repeated="25"/>'
    rows = [
        f"<table:table-row>{cell * 2}</table:table-row>".format("Booking", "Born"),
        f"<table:table-row>{cell * 2}</table:table-row>".format("412", "1991-03-14"),
        f'<table:table-row table:number-rows-repeated="{gap}">{aside}</table:table-row>',
        f"<table:table-row>{aside}{cell}</table:table-row>".format("stray"),
    ]
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="Roster">{"".join(rows)}</table:table>',
        }
    )


MEASURED = """
import pathlib, re, sys
from ledger.refusals import Invalid
from mugshots.importing.tables import read_table
for name in sys.argv[1:]:
    try:
        print(*[cells[:2] for _, cells in read_table(pathlib.Path(name), str.istitle).rows()])
    except Invalid as refusal:
        print(refusal)
print("django" in sys.modules)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read from /proc")
def test_stray_cells_and_endless_rows_take_little_memory(tmp_path):
    for address in ("Z1048576", "XFD5000", "XFD1"):
        book = openpyxl.Workbook()
        book.active.append(["Booking", "Born"])
        book.active.append([412, date(1991, 3, 14)])
        book.active[address] = "stray"
        book.save(tmp_path / f"1-{address}")
    sheet = (old := xlwt.Workbook()).add_sheet("Roster")
    for row, column, value in ((0, 0, "Booking"), (0, 1, "Born"), (1, 0, 412), (65535, 255, "x")):
        sheet.write(row, column, value)
    sheet.write(1, 1, date(1991, 3, 14), xlwt.easyxf(num_format_str="M/D/YY"))
    old.save(tmp_path / "2")
    (tmp_path / "3").write_text("Booking,Born\n" + "," * 40_000_000)
    (tmp_path / "4").write_text("Booking,Born\n" + ('"\n"' + "," * 10_000) * 4000)

    for name, gap in (("5", 1), ("6", 1_000_000)):
        (tmp_path / name).write_bytes(open_document(gap))

    command = [sys.executable, "-c", MEASURED, *sorted(tmp_path.iterdir())]
    *read, with_django, kilobytes = subprocess.check_output(command, cwd=ROOT).decode().splitlines()
    too_long = "Row 2 is longer than 1,000,000 characters."
    assert read == ["['412', '1991-03-14']"] * 4 + [too_long] * 2 + [
        "['412', '1991-03-14']",
        "The workbook has a cell far outside its table. Save it as .xlsx or CSV.",
    ]
    assert (with_django, int(kilobytes) < 200_000) == ("False", True)


@pytest.mark.parametrize("start", [b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"])
def test_a_damaged_workbook_is_refused(tmp_path, start):
    (tmp_path / "a").write_bytes(start + bytes(range(256)) * 9)
    with pytest.raises(Invalid, match="not a whole workbook"):
        rows_of(tmp_path / "a")
