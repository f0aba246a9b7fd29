from dataclasses import astuple

import pytest

from analytics.core.named_columns import BadFile
from analytics.core.simulator import simulate
from analytics.core.studies.folder import read_study, write_study
from retrieval.core.records import UNKNOWN_RATER

CLEAN = {
    "features.csv": "key,label,low,high\nage,Age,young,old\nnose,Nose,thin,broad\n",
    "codings.csv": "photo,rater,age,nose\nb,Zoë,1,2\na,,3,\nb,Al,5,4\n",
    "searches.csv": "search,target,split,age,nose\ns1,a,test,2,\ns2,b,train,1,5\ns3,b,train,4,4\n",
}


def folder(path, changes=None, photos=("z.jpg", "a.jpg")):
    (path / "photos").mkdir(parents=True)
    for name in photos:
        (path / "photos" / name).write_bytes(name.encode())
    for name, text in (CLEAN | (changes or {})).items():
        if text is not None:
            (path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def contents(study):
    parts = (study.codings, study.train, study.test)
    arrays = [array.tolist() for part in parts for array in astuple(part)]
    names = (study.photo_names, study.rater_names, study.train_names, study.test_names)
    return study.scales, names, arrays


def test_a_clean_folder_is_read_in_file_order(tmp_path):
    study = read_study(folder(tmp_path, photos=("z.jpg", "a.jpg", "._a.jpg", "Thumbs.db")))
    assert study.photo_names == ("b", "a", "z") and set(study.photo_files) == {"a", "z"}
    assert study.rater_names == ("Zoë", "Al")
    assert study.codings.photo.tolist() == [0, 1, 0]
    assert study.codings.rater.tolist() == [0, UNKNOWN_RATER, 1]
    assert study.codings.values.tolist() == [[1, 2], [3, 0], [5, 4]]
    assert (study.train_names, study.test_names) == (("s2", "s3"), ("s1",))
    assert (study.test.target.tolist(), study.test.answers.tolist()) == ([1], [[2, 0]])


def test_evidence_holds_the_first_training_searches_and_no_test_row(tmp_path):
    study = read_study(folder(tmp_path))
    assert study.evidence().searches.answers.tolist() == [[1, 5], [4, 4]]
    assert [len(study.evidence(n).searches) for n in (0, 1, 99)] == [0, 1, 2]
    assert not any(scale.changeable for scale in study.scales)
    with pytest.raises(ValueError, match="negative"):
        study.evidence(-1)


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


SAVED_AS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "padded cells": lambda text: text.replace(",", " , "),
    "capital header": lambda text: text.split("\n")[0].upper() + text[text.index("\n") :],
    "blank rows": lambda text: "\n" + text.replace("\n", "\n,,,\n\n"),
    "decimals": lambda text: text.replace(",1", ",1.0").replace(",4", ',"4,0"'),
    "exponents": lambda text: text.replace(",5", ",5.000e+00"),
    "reversed columns": each_line(lambda line: ",".join(line.split(",")[::-1])),
    "empty columns": each_line(lambda line: f",{line},,"),
    "quoted cells": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "title and footer": lambda text: f"Our study, 2024\n\n{text}\nPage 1 of 1\n",
    "NA for empty": lambda text: text.replace("3,\n", "3,NA\n"),
    "notes": lambda text: text.replace("\n", ",notes\n"),
    "totals": lambda text: text + "Total,,9,6\n",
    "full-width digits": lambda text: text.replace(",5", ",５"),
    "repeated header": lambda text: text + "\ufeff" + text.split("\n")[0],
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_as_people_save_them_read_like_clean_ones(tmp_path, form):
    saved = {name: SAVED_AS[form](text) for name, text in CLEAN.items()}
    assert contents(read_study(folder(tmp_path / "saved", saved))) == contents(
        read_study(folder(tmp_path / "clean"))
    )


def test_a_raters_name_is_the_same_in_any_case_or_unicode_form(tmp_path):
    more = {"codings.csv": CLEAN["codings.csv"] + "a,AL,1,1\na,Zoe\u0308,1,1\n"}
    study = read_study(folder(tmp_path, more))
    assert (study.rater_names, study.codings.rater[-2:].tolist()) == (("Zoë", "Al"), [1, 0])


def test_an_appended_file_may_have_its_columns_in_another_order(tmp_path):
    appended = {"codings.csv": CLEAN["codings.csv"] + "nose,age,photo,rater\n1,2,a,Al\n"}
    assert read_study(folder(tmp_path, appended)).codings.values[-1].tolist() == [2, 1]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("codings.csv", "5,4", "5,6", "line 4, column nose: '6' is not on the scale"),
        ("codings.csv", "5,4", "0,4", "line 4, column age: '0' is not on the scale"),
        ("codings.csv", "5,4", "2.5,4", "line 4, column age: '2.5' is not on the scale"),
        ("codings.csv", "5,4", "5,4,3", "line 4: the row has 5 cells"),
        ("codings.csv", ",nose", "", "line 1: column 'nose' is missing"),
        ("codings.csv", "nose", "noze", "column 'noze' is unknown. Should it be 'nose'?"),
        ("codings.csv", "nose\nb,Zoë,1,2", "nose,chin\nb,Zoë,1,2,4", "'chin' is unknown. It holds"),
        ("codings.csv", "nose", "nose,Age", "column 'Age' appears twice"),
        ("codings.csv", "photo,rater,age,nose\n", "", "line 1: no header was found"),
        ("codings.csv", "\na,", "\n../a,", "line 3, column photo: '../a' looks like a path"),
        ("codings.csv", "\na,", "\n,", "line 3, column photo: the cell is empty"),
        ("codings.csv", "Al", "A\0l", "control character"),
        ("features.csv", "nose,", "AGE,", "line 3, column key: 'AGE' appears twice"),
        ("features.csv", "nose,", "split,", "'split' names another column"),
        ("features.csv", "nose,", "n" * 65 + ",", "is over 64 characters"),
        ("features.csv", "broad", "b" * 201, "is over 200 characters"),
        ("features.csv", "old\n", "old\n" + "".join(f"k{i},a,b,c\n" for i in range(500)), "500"),
        ("searches.csv", "s1,a", "s1,q", "column target: 'q' is not a photo of this study"),
        ("searches.csv", "test", "dev", "column split: 'dev' is not a split"),
        ("searches.csv", "s3", "s1", "line 4, column search: 's1' appears twice"),
        ("searches.csv", "test,2,", "test,,", "line 2: search 's1' has no answers"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_row_is_refused_with_its_place(tmp_path, name, old, new, message):
    with pytest.raises(BadFile) as refusal:
        read_study(folder(tmp_path, {name: CLEAN[name].replace(old, new, 1)}))
    assert str(refusal.value).startswith(name) and message in str(refusal.value)


@pytest.mark.parametrize(
    ("changes", "photos", "message"),
    [
        ({"searches.csv": None}, (), "has no searches.csv"),
        ({"features.csv": ""}, (), "features.csv: The file is empty"),
        ({"features.csv": "key,label,low,high\n"}, (), "lists no features"),
        ({"codings.csv": "photo,rater,age,nose\n"}, (), "the gallery is empty"),
        ({}, ("a.jpg", "a.png"), "both a.jpg and a.png"),
    ],
)
def test_an_unusable_folder_is_refused(tmp_path, changes, photos, message):
    with pytest.raises(BadFile, match=message):
        read_study(folder(tmp_path, changes, photos))


def test_a_path_that_is_no_folder_is_refused(tmp_path):
    with pytest.raises(BadFile, match="is not a folder"):
        read_study(tmp_path / "missing")


@pytest.mark.parametrize("photos", [2, 40])
def test_a_simulated_study_reads_back_the_same(tmp_path, photos):
    study = simulate(photos=photos, seed=0, train=5, test=5, second_codings=0.5).study
    write_study(study, tmp_path)
    again = read_study(tmp_path)
    assert contents(again)[::2] == contents(study)[::2]
    assert [s.changeable for s in again.scales] == [s.changeable for s in study.scales]


def test_writing_copies_the_photos_and_never_overwrites(tmp_path):
    study = read_study(folder(tmp_path / "first"))
    write_study(study, tmp_path / "copy")
    again = read_study(tmp_path / "copy")
    assert contents(again) == contents(study)
    assert again.photo_files["z"].read_bytes() == b"z.jpg"
    with pytest.raises(BadFile, match="already in use"):
        write_study(study, tmp_path / "copy")
