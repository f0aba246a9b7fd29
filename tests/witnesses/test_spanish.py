import re
from uuid import uuid4

from django.test import Client

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.events.catalogue import CatalogueEntry
from mugshots.operations.catalogue import publish_features
from tests.support import translations
from tests.support.addresses import body
from tests.support.drivers import DepartmentDriver
from tests.witnesses.test_procedure import recorded
from witnesses.events.cases import WitnessDetails
from witnesses.events.sessions import InstructionsAcknowledged
from witnesses.operations import cases


def test_the_compiled_catalogue_matches_its_source():
    assert translations.MO.read_bytes() == translations.compiled(translations.catalogue())


def test_every_witness_facing_string_and_default_wording_is_translated():
    catalogue, wanted = translations.catalogue(), set(translations.wanted())
    assert {(message.id, message.context) for message in catalogue if message.id} == wanted
    assert not list(catalogue.check())
    for message in catalogue:
        strings = message.string if message.pluralizable else [message.string]
        assert all(strings) and not message.fuzzy, message.id


def test_no_witness_template_holds_words_outside_a_translation():
    marked = r"{% block width %}\w+|{% blocktranslate.*?endblocktranslate %}"
    marked += r"|{% block place %}.*?{% endblock %}|{#.*?#}"
    marked += r"|<p[^>]*lang=\"en\".*?</p>|{%.*?%}|{{.*?}}"
    for path in translations.APP.glob("templates/witness/*.html"):
        bare = re.sub(marked, "", path.read_text(), flags=re.S)
        spoken = re.findall(r'(?:alt|aria-label|title)="([^"]*)"', bare)
        words = re.findall(r"[A-Za-z]{2,}", " ".join([re.sub(r"<[^>]*>", " ", bare), *spoken]))
        assert set(words) <= {"Mugbook"}, path.name


def test_rule_3_a_witness_works_in_their_language_and_the_instructions_are_kept_as_shown(db):
    dept = DepartmentDriver(scales=DEFAULT_CATALOGUE[:2])
    dept.book({"age": 2})
    own = CatalogueEntry(key="height", label="Height", low="short", high="lanky")
    publish_features(dept.system, features=[own])
    details = WitnessDetails(name="Inés", language="es")
    viewer = dept.start_session(
        cases.add_witness(dept.act("investigator"), case=dept.log_case(), details=details)
    )
    api, step = viewer.api(), "/api/v1/witness"
    assert "paso anterior" in api.post(f"{step}/viewing/").data["detail"]
    shown = api.post(f"{step}/statement/", {"text": "Joven"}).data["instructions"]
    api.post(f"{step}/instructions/", {"version": 1})
    (kept,) = recorded(viewer, InstructionsAcknowledged)
    assert (kept.language, list(kept.text)) == ("es", shown)
    assert "No tiene que elegir a nadie." in shown
    assert [(q["low"], q["high"]) for q in api.get(f"{step}/questions/").data] == [
        ("joven", "mayor"),
        ("baja", "lanky"),
    ]
    assert api.post(f"{step}/language/", {"language": "en"}).status_code == 409

    device = viewer.browser()
    assert "Edad en años" in body(device.get(f"/witness/{viewer.id}/"))
    assert "¿Qué edad aparentaba" in body(
        device.post(f"/witness/{viewer.id}/confirm/", follow=True)
    )
    viewer.token()
    assert "Pida un código nuevo" in body(device.get(f"/witness/{viewer.id}/"))
    assert "ha vencido" in body(device.post("/witness/", {"code": "WRONG"}))
    assert "Sign out" in body(dept.browser("investigator").get("/cases/"))


def test_a_stale_form_and_the_limit_on_guesses_are_explained_in_the_witnesss_language(db):
    strict = Client(enforce_csrf_checks=True)
    strict.cookies["witness_language"] = "es"
    stale = strict.post(f"/witness/{uuid4()}/page/")
    assert (stale.status_code, "estaba desactualizada" in body(stale)) == (403, True)
    guesses = (Client().post("/witness/?language=es", {"code": "X"}) for _ in range(100))
    assert "Espere cinco minutos" in body(next(r for r in guesses if r.status_code == 429))
