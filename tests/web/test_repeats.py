"""A request repeated under one Idempotency-Key is carried out once, and answered again."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from uuid import uuid4

import pytest
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.urls import resolve

from ledger.models import Envelope
from messaging import broker
from mugshots.importing.staging import Folder
from mugshots.models import Import, Offender
from mugshots.operations.imports import previews
from orders.operations import expungement, sealing
from tests.support.addresses import ID, body, routes
from tests.support.api_writes import NUMBER, SURNAME, WRITES, Scene, roster
from tests.support.drivers import DepartmentDriver

API, KEY = "/api/v1/", {"Idempotency-Key": "once"}
# Secrets are not stored, so these cannot give their first answer again. What a repeat gets:
SECRETS = {
    "POST token/": 401,
    "DELETE token/": 401,
    "POST witness/token/": 400,
    "POST sessions/ID/code/": 201,
    "POST assignments/ID/code/": 201,
}
# Made, and logged, afresh each time.
DOWNLOADS = {"POST cases/ID/pack/"}


def writing_routes():
    for route in routes():
        if route.startswith(API) and route != API:
            view = resolve(ID.sub(str(uuid4()), route)).func
            for method in ("post", "put", "patch", "delete"):
                if method in getattr(view, "actions", dir(view.cls)):
                    yield f"{method.upper()} {ID.sub('ID', route.removeprefix(API))}"


def send(client, route, write, **extra):
    method, path = route.split()
    call, address = getattr(client, method.lower()), API + path.replace("ID", str(write.id))
    if upload := write.body.get("file"):
        upload.seek(0)
        return call(address, write.body | extra, format="multipart", headers=KEY)
    text = json.dumps(write.body | extra, cls=DjangoJSONEncoder)
    return call(address, text, content_type="application/json", headers=KEY)


def changes():
    return Envelope.objects.exclude(type="accounts.accessed").count()


def check_repeats(scene, staff, route):
    write = WRITES[route](scene)
    client = write.client or staff
    for name in write.body:
        for bad in ({name: "a\0"}, {name: ["\ud83d"]}, {name: {"\udc00": 1}}, {"\ud83d": 1}):
            if "file" not in write.body or bad.get(name) == "a\0":
                refusal = send(client, route, write, **bad)
                assert (refusal.status_code, "surrogate" in body(refusal)) == (400, True), ascii(
                    bad
                )

    first, before = send(client, route, write), changes()
    assert first.status_code < 300, body(first)
    again = send(client, route, write)
    assert again.status_code == SECRETS.get(route, first.status_code), body(again)
    if route not in {*SECRETS, *DOWNLOADS}:
        assert (again.data, changes()) == (first.data, before)

    order = {"subject": scene.person, "reference": "Later"}
    for hide, terms in ((sealing.seal, {}), (expungement.expunge, {"despite_hold": "Ordered"})):
        hide(scene.act, **order, **terms)
        late = send(client, route, write)
        assert late.status_code < 500
        assert SURNAME not in body(late)
        assert NUMBER not in body(late)


def test_every_writing_route_refuses_broken_text_and_bears_a_repeat(db, monkeypatch, settings):
    settings.OIDC = {"server_metadata_url": "https://sign-on.invalid"}
    assert set(writing_routes()) == set(WRITES), "Each needs a request in api_writes.py."
    monkeypatch.setattr(broker, "send", lambda *_, **__: None)
    dept, failures = DepartmentDriver(page_size=4), []
    dept.fill(16)
    staff = dept.api("everything")
    for route in WRITES:
        with transaction.atomic():
            try:
                check_repeats(Scene(dept), staff, route)
            except Exception as error:
                failures.append(f"{route}: {error!r:.400}")
            transaction.set_rollback(True)
        dept.department.refresh_from_db()
    assert not failures, "\n".join(failures)


@pytest.mark.parametrize("order", [sealing.seal, expungement.expunge])
def test_a_repeat_for_a_person_since_hidden_tells_nothing_and_makes_no_second_record(dept, order):
    api, admin = dept.api("supervisor"), dept.browser("supervisor")

    def create():
        form = {"surname": f"{SURNAME}-Two", "request_key": "form"}
        return [
            api.post(f"{API}offenders/", {"surname": SURNAME}, headers=KEY),
            admin.post("/admin/mugshots/offender/add/", form),
        ]

    assert [reply.status_code for reply in create()] == [201, 302]
    for person in list(Offender.objects.all()):
        dept.book(offender=person.id)
        order(dept.system, subject=person.id, reference="1")
    for reply in create():
        assert reply.status_code == 404
        assert not any(word in body(reply) for word in (SURNAME, "sealed", "expunged"))
    assert not Offender.objects.exists()


def test_two_uploads_at_once_under_one_key_make_one_import(transactional_db, monkeypatch):
    dept, both, look_over = DepartmentDriver(), Barrier(2, timeout=30), previews.look_over
    clients = [dept.api("supervisor") for _ in range(2)]

    def together(*arguments):
        both.wait()
        return look_over(*arguments)

    def upload(client):
        try:
            return client.post(f"{API}imports/", {"file": roster()}, "multipart", headers=KEY)
        finally:
            connection.close()

    monkeypatch.setattr(previews, "look_over", together)
    with ThreadPoolExecutor(2) as pool:
        replies = [(reply.status_code, reply.data["id"]) for reply in pool.map(upload, clients)]
    assert replies == [(201, str(Import.objects.get().id))] * 2
    assert len(list(Folder.every(dept.department.id))) == 1
