import os
from io import BytesIO
from zipfile import ZipFile

import pytest
import typst
from pypdf import PdfReader

from tests.support.drivers import DepartmentDriver
from tests.support.scenarios import text_of

pytestmark = pytest.mark.django_db

NAMES = {"Han": "王小明", "Hangul": "김민준", "Gurmukhi": "ਹਰਮਨ", "Ethiopic": "አበበ"}


def export(dept, name):
    case = dept.log_case()
    dept.add_witness(case, name=name)
    return dept.api("investigator").post(f"/api/v1/cases/{case}/pack/", {})


def report(response):
    return ZipFile(BytesIO(response.content)).read("report.pdf")


@pytest.fixture
def no_system_fonts(tmp_path, monkeypatch):
    (settings := tmp_path / "fonts.conf").write_text(
        f"<fontconfig><dir>{tmp_path}</dir></fontconfig>"
    )
    monkeypatch.setenv("FONTCONFIG_FILE", str(settings))


def test_a_pack_prints_every_script_that_the_noto_fonts_have(dept):
    installed = {"Noto Sans Ethiopic", "Noto Sans CJK KR"} <= set(typst.Fonts().families())
    if not (installed or os.environ.get("MUGBOOK_REQUIRE_BROWSER")):
        pytest.skip("The Noto fonts are not installed.")
    text = text_of(report(export(dept, " ".join(NAMES.values()))))
    assert all(name in text for name in NAMES.values())


def test_a_pack_is_refused_with_the_name_of_each_missing_font(dept, no_system_fonts):
    response = export(dept, " ".join(NAMES.values()))
    assert response.status_code == 409
    assert "install Noto Sans Ethiopic, Noto Sans Gurmukhi, Noto Sans CJK." in response.text
    assert all(script in response.text for script in NAMES)
    assert not any(name in response.text for name in NAMES.values())


def test_a_symbol_that_no_font_has_is_printed_as_its_code(dept, no_system_fonts):
    text = text_of(report(export(dept, "Ольга Nguyễn \ue000\U0001f600 é\u1ab0 a\u1ab0")))
    assert "Ольга Nguyễn [U+E000][U+1F600] é[U+1AB0] a[U+1AB0]" in text


@pytest.mark.parametrize(("zone", "points"), [("America/Chicago", 612), ("Europe/Paris", 595)])
def test_a_pack_is_on_the_departments_paper(zone, points):
    pdf = report(export(DepartmentDriver(time_zone=zone), "Wren"))
    assert {round(page.mediabox.width) for page in PdfReader(BytesIO(pdf)).pages} == {points}
