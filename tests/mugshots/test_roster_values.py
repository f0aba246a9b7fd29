"""Each kind of value, as jail systems really write it, means what it was meant to."""

from datetime import date

import pytest

from mugshots.importing import columns
from tests.support.rosters import REPORTED, bookings_in, one, table

MARCH, CHRISTMAS, APRIL = date(1991, 3, 14), date(1987, 12, 25), date(1975, 4, 2)


@pytest.mark.parametrize(
    ("name", "field", "meant"),
    [
        ("current-age", "age", [16, 44]),
        ("decimal-age", "age", [17, 31]),
        ("date-with-time", "booked_on", [date(2024, 5, 18), date(2024, 5, 19)]),
        ("feet-and-inches", "height_cm", [180, 193, None]),
        ("five-digit-date", "birth_date", [MARCH, CHRISTMAS, APRIL]),
        ("name-and-middle", "surname", ["MORLAND", "NAVARRE"]),
        ("name-and-middle", "given_names", ["TOBIAS GREY", "ELSPETH"]),
        ("no-marks", "marks", [[], []]),
        ("placeholder-id", "person_id", [None] * 3),
        ("utf8-misread", "surname", ["赵洋", "郑军"]),
    ],
)
def test_a_reported_file_gives_its_right_values_with_no_flag(name, field, meant):
    readings = bookings_in(REPORTED / f"{name}-a.csv")
    assert [(r.facts[field], r.flags, r.problem) for r in readings] == [(m, [], "") for m in meant]


def test_headers_that_say_whose_value_it_is_are_recognised():
    (reading,) = bookings_in(REPORTED / "usual-words-a.csv")
    fields = ("given_names", "sex", "race", "age", "birth_year", "booked_on", "flags")
    meant = ["PIERS ELLIOT", "M", "W", 40, 1984, date(2024, 11, 11), []]
    assert [reading.facts[field] for field in fields] == meant


@pytest.mark.parametrize(
    ("header", "field"),
    [
        ("OffenderDateOfBirth", "birth_date"),
        ("Defendant's Age", "age"),
        ("BOOK_IN_DT", "booked_on"),
        ("Inmate #", "person_id"),
        ("SEX_CD", "sex"),
        ("Tattoo photo 2", "mark_photo"),
        *((other, "") for other in ("Officer name", "Victim age", "Release date", "Inmate file")),
    ],
)
def test_a_header_is_known_by_its_usual_words_and_another_persons_is_not(header, field):
    assert columns.mapped([header], {}) == [field]


@pytest.mark.parametrize(
    ("header", "cells", "age", "flagged"),
    [
        *(
            ("Age", [typed], 17, False)
            for typed in ("17.99", "17,5", "017", "17 y 3 m", "17 years old", "17½", "1.7e+01")
        ),
        *(("Age", [typed], 17, True) for typed in ("JUV", "<18", "under 18", "16-18", "17?")),
        *(("Age", [typed], None, True) for typed in ("18-24", "adult", "170")),
        ("Age", ["0.0"], None, False),
        ("Age,Age at booking", ["22", "16"], 16, False),
        ("Juvenile,Age", ["Y", ""], 17, True),
        ("Juvenile,Age", ["N", "30"], 30, False),
        ("Adult/Juvenile,Age", ["J", "22"], 17, True),
        ("Age group", ["Under 18"], 17, True),
        ("Age group", ["25 - 45"], None, False),
        ("Age,DOB,Booked", ["17", "1990-01-01", "2020-06-01"], 17, True),
        ("Age,DOB,Booked", ["60", "1990-01-01", "2020-06-01"], 30, True),
        ("Age,YOB,Booked", ["22", "1996", "2013-05-02"], None, True),
        ("Current age,Booked", ["22", "2019-05-02"], 15, True),
        ("Current age,Booked", ["50", "2019-05-02"], None, True),
        ("Current age,Booked", ["50", "2025-05-02"], 50, False),
        ("DOB,Booked", ["1996-08-14", "2013-02-31"], 16, True),
        ("DOB,Booked", ["31510", "2024-11-23"], 14, True),
    ],
)
def test_no_way_of_writing_an_age_makes_a_juvenile_an_adult(tmp_path, header, cells, age, flagged):
    reading = one(tmp_path, header, *cells)
    assert (reading.booking.age, bool(reading.flags)) == (age, flagged)


def test_ages_shown_to_be_current_are_counted_back_where_a_row_has_no_birth_date(tmp_path):
    rows = [1, "1970-01-30", 48, "2014-11-19"], [2, "", 21, "2013-05-02"]
    assert [r.booking.age < 18 for r in table(tmp_path, "Booking,DOB,Age,Booked", *rows)] == [0, 1]


def test_the_lowest_age_on_a_bookings_rows_counts(tmp_path):
    (reading,) = table(tmp_path, "Booking,Age", [1, 18], [1, 17])
    assert reading.booking.age == 17


@pytest.mark.parametrize("typed", ["31/02/2010", "20100000", "03/2010", "Mar 2010", "00/00/2010"])
def test_a_birth_date_that_cannot_be_read_keeps_its_year(tmp_path, typed):
    reading = one(tmp_path, "DOB", typed)
    assert (reading.person.birth_date, reading.person.birth_year) == (None, 2010)
    assert typed in reading.flags[0]


@pytest.mark.parametrize(
    "typed",
    [
        *("9:41 PM 5/18/2024", "0941 05/18/2024", "05/18/24 0941", "5/18/2024 9 AM"),
        *("Sat May 18 09:41:07 EDT 2024", "May 18 2024  9:41AM", "May 18, 2024 at 9:41 a.m."),
        *("18MAY2024:09:41:07", "18-MAY-24 09.41.07.000000 AM", "2024-05-18-09.41.07"),
        *("2024-05-18T09:41:07.000-05:00", "2024-05-18T09:41:07Z", "20240518T094107"),
        *("05/18/2024 @ 0941 hrs", "09:41 - 05/18/24", "09:41 2024-05-18", "09:41 18-May-24"),
        *("18.05.2024 09.41", "18.05.24", "18/05/2024 09h41", "2024-05-18 09:41:07 +0000 UTC"),
        *("2024-05-18 09:41:07 America/Chicago", "18 May 2024 0941", "09:41 Sat 18 May 2024"),
        *("5/18/24 9:41p", "18.05.2024 9:41 Uhr", "5/18/2024 9:41 Eastern Standard Time"),
        *("5182024", "20240518.0", "45430.4035", "1716025267000", "240518 0941"),
    ],
)
def test_a_time_of_day_anywhere_beside_a_date_changes_nothing(tmp_path, typed):
    reading, _ = table(
        tmp_path, "Booking,Booked", [1, typed], [2, "991231" * (typed[:4] == "2405")]
    )
    assert (reading.booking.booked_on, reading.flags) == (date(2024, 5, 18), [])


@pytest.mark.parametrize(
    "typed",
    [
        ("140391", "251287", "20475"),
        ("910314", "871225", "750402"),
        ("031491", "122587", "040275"),
        ("31491.0", "122587.0", "40275.0"),
        ("3141991", "12251987", "4021975"),
        ("33311", "32136", "27486"),
    ],
)
def test_bare_digits_are_read_in_the_one_form_that_fits_their_column(tmp_path, typed):
    readings = table(tmp_path, "Booking,DOB", *enumerate(typed, start=1))
    assert [r.person.birth_date for r in readings] == [MARCH, CHRISTMAS, APRIL]


def test_bare_digits_that_fit_two_forms_are_flagged_and_not_guessed(tmp_path):
    reading = one(tmp_path, "DOB", "31491")
    assert reading.person.birth_date is None
    assert "1986-03-20 or 1991-03-14" in reading.flags[0]


@pytest.mark.parametrize(
    ("feet", "inches", "cm"),
    [
        ("5'", '11"', 180),
        ("5 ft", "11 in", 180),
        ("5,0", "11,0", 180),
        ("5.0e+00", "1.1e+01", 180),
        ("6.0", "0.0", 183),
        ("5", "71", 180),
        ("", "71.0", 180),
        ("5.0", "14.0", None),
        ("0.0", "0.0", None),
    ],
)
def test_feet_and_inches_in_two_columns_make_one_height(tmp_path, feet, inches, cm):
    assert one(tmp_path, "Ht Ft,Ht In", feet, inches).booking.height_cm == cm


def test_feet_beside_an_empty_cell_for_inches_are_flagged(tmp_path):
    assert "no inches" in one(tmp_path, "Ht Ft,Ht In", "5.0", "").flags[0]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Name,Middle", ["Morland, Tobias Grey", "Grey"]),
        ("Name,MI", ["Morland, Tobias Grey", "G."]),
        ("Name,Middle", ["Morland, Tobias G", "Grey"]),
        ("Name,Middle", ["Tobias Morland", "Grey"]),
        ("Name,First,Middle", ["Morland", "Tobias", "Grey"]),
        ("Name,First,Middle", ["Morland, Tobias", "Tobias", "Grey"]),
        ("Name,First,Middle", ["Tobias Grey Morland", "Tobias", "Grey"]),
        ("Name,Last,Middle", ["Morland, Tobias", "Morland", "Grey"]),
        ("Last,First,Middle", ["Morland", "Tobias Grey", "NMN"]),
    ],
)
def test_any_mix_of_name_columns_gives_one_name(tmp_path, header, cells):
    person = one(tmp_path, header, *cells).person
    assert (person.surname, person.given_names) == ("Morland", "Tobias Grey")


STAND_INS = [
    *("Not Available", "NOT_ASSIGNED", "N.A.", "n/k", "No SID", "None Issued", "<NA>", "(blank)"),
    *("TBD", "Pending", "UNK", "TEMP", "nan", "\\N", "#DIV/0!", "XXX-XX-XXXX", "???", "-1", "0"),
    *("0.0", "000-00-0000", "999999999", "999-99-9999", "UNK0000", "Not in JMS", "2024-00000"),
]


@pytest.mark.parametrize("typed", STAND_INS)
def test_a_stand_in_is_neither_a_person_id_nor_a_booking_number(tmp_path, typed):
    rows = [typed, "A1", "Theft"], [typed, "A1", "Fraud"], ["7", typed, "Arson"]
    *rejected, kept = table(tmp_path, "Booking,SID,Charge", *rows)
    assert ["stand-in" in reading.problem for reading in rejected] == [True, True]
    assert (kept.problem, kept.person.person_id) == ("", "")


@pytest.mark.parametrize("typed", ["NA1234", "SMITHJO", "UNK-0412", "0001", "999", "TX04120000"])
def test_an_identifier_that_only_resembles_a_stand_in_is_kept(tmp_path, typed):
    (reading,) = table(tmp_path, "Booking,SID", [typed, typed])
    assert (reading.booking.booking_number, reading.person.person_id) == (typed, typed)


def test_zeros_or_nines_are_a_booking_number_where_the_series_reaches_them(tmp_path):
    readings = table(tmp_path, "Booking", ["00000"], ["00001"], ["99998"], ["99999"])
    assert [reading.problem for reading in readings] == [""] * 4


def test_a_stand_in_on_one_row_does_not_contradict_the_id_on_another(tmp_path):
    (reading,) = table(tmp_path, "Booking,SID", [1, "Pending"], [1, "A1"])
    assert (reading.problem, reading.person.person_id) == ("", "A1")


def test_rows_of_one_booking_that_describe_two_people_are_rejected(tmp_path):
    rows = [1, "Garrow, Emeric", 51, "M"], [1, "Garrow, Perpetua", 23, "F"]
    (reading,) = table(tmp_path, "Booking,Name,Age,Sex", *rows)
    assert "different people" in reading.problem


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("TATTOO, HIP, LEFT - baby foot print", ["tattoo "]),
        ("TATTOO, TORSO - wolf head", ["tattoo "]),
        ("TATTOO, RIBS - face", ["tattoo "]),
        ("tattoo of a smiley face", ["tattoo "]),
        ("tattoos on neck and arm", ["tattoo "]),
        ("TATTOO, ARM, LEFT - wolf head", ["tattoo arm"]),
        ("praying hands tattoo on the chest", ["tattoo chest"]),
        ("scar on side of neck", ["scar neck"]),
        ("TAT LF ARM; SC L CHK", ["tattoo arm", "scar face"]),
        ("neck tattoo", ["tattoo neck"]),
        ("No regrets tattoo on arm", ["tattoo arm"]),
        ("No scars, tattoo on neck", ["tattoo neck"]),
        ("Scars: none; Tattoos: left arm", ["tattoo arm"]),
        ("tattoo on left hand, no scars", ["tattoo hand"]),
        *(
            (none, [])
            for none in (
                *("No visible scars, marks or tattoos.", "None visible", "Not observed", "N"),
                *("denies tattoos", "NO SMT", "none on file", "no tattoos on face", "FALSE"),
                *("Scars/Marks/Tattoos: None", "No known scars/marks/tattoos", "(none)", "N/A"),
            )
        ),
    ],
)
def test_a_mark_has_only_the_kind_and_place_that_its_text_gives_it(tmp_path, typed, meant):
    assert [f"{m.kind} {m.place}" for m in one(tmp_path, "SMT", typed).booking.marks] == meant
