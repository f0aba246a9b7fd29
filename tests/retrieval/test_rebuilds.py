"""A large matrix goes on answering while its replacement is built."""

import threading
from unittest.mock import patch

import pytest
from django.urls import reverse

from mugshots.events.catalogue import CatalogueEntry
from mugshots.operations import catalogue
from mugshots.queries import current_catalogue
from retrieval import explanations, matrices, searches
from retrieval.searches import Description
from tests.retrieval.test_searches import order, photos_in, search
from tests.support.drivers import INCIDENT, DepartmentDriver, look


@pytest.fixture(autouse=True)
def every_matrix_is_large(monkeypatch):
    monkeypatch.setattr(matrices, "QUICK_REBUILD", 0)


def add_feature(dept):
    catalogue.add_feature(dept.system, feature=CatalogueEntry(key="k", label="K", low="", high=""))


def test_the_old_matrix_answers_after_a_catalogue_change_and_explains_what_it_used(dept):
    far = dept.book(look(1))
    search(dept)
    held = matrices._matrices[dept.department.id]
    add_feature(dept)
    near = dept.book({"nose": 5, "k": 2})
    description = Description(current_catalogue(dept.department.id), INCIDENT, {"nose": 5, "k": 2})
    early = searches.rank(description, count=5)
    assert photos_in(early) == [near.id, far.id]
    assert matrices._matrices[dept.department.id] is held
    assert len(searches.outlook(description).bits) == len(description.catalogue.keys)
    assert len(order(dept, {"k": 2})) == 2
    matrices.refresh(dept.department.id)
    late = searches.rank(description, count=5)
    assert [len(explanations.explain(description, each, near)) for each in (early, late)] == [1, 2]


def test_rule_20_juveniles_go_at_once_and_return_with_the_new_matrix(dept):
    adult, _ = dept.book(look(3)), dept.book(look(3), age=17)
    search(dept)
    for _ in range(2):
        dept.set_policy(include_juveniles=True)
        assert order(dept) == [adult.id]
        matrices.refresh(dept.department.id)
        assert len(order(dept)) == 2
        held = matrices._matrices[dept.department.id]
        dept.set_policy(include_juveniles=False)
        assert order(dept) == [adult.id]
        assert matrices._matrices[dept.department.id] is held
    dept.set_policy(include_juveniles=True)
    dept.book(look(3), age=16)
    search(dept)
    dept.set_policy(include_juveniles=False)
    assert order(dept) == [adult.id]


def test_a_process_with_no_background_thread_still_gets_its_new_matrix(transactional_db):
    dept = DepartmentDriver()
    dept.book(look(3))
    matrices.refresh(dept.department.id)
    add_feature(dept)
    with matrices.current(dept.department.id) as matrix:
        before = matrix.gallery.model.features
    for thread in threading.enumerate():
        if thread.name == "matrix":
            thread.join(20)
    assert matrices._matrices[dept.department.id].gallery.model.features == before + 1


def test_an_error_in_one_department_stops_neither_the_others_nor_the_next_round(db, monkeypatch):
    departments = {DepartmentDriver().department.id for _ in range(2)}
    build, failures = matrices._build, [MemoryError()]

    def failing_once(department):
        if failures:
            raise failures.pop()
        return build(department)

    monkeypatch.setattr(matrices, "_build", failing_once)
    monkeypatch.setattr(matrices.connection, "close", lambda: None)
    loaded = []
    for _ in range(2):
        matrices.refresh_all()
        loaded.append(len(departments & set(matrices._matrices)))
    assert loaded == [1, 2]


def test_health_shows_that_a_new_matrix_cannot_be_built_and_then_that_it_was(dept, monkeypatch):
    def health():
        page = dept.browser("administrator").get(reverse("dashboard-health")).text
        return "Failing" in page, "failed with MemoryError" in page, "has recovered" in page

    monkeypatch.setattr(matrices.connection, "close", lambda: None)
    monkeypatch.setattr("messaging.broker.call", lambda *_, **__: matrices.held(dept.department.id))
    with patch.object(matrices, "_build", side_effect=MemoryError):
        matrices.refresh_all()
        assert health() == (True, True, False)
    matrices.refresh_all()
    assert health() == (False, True, True)


def test_a_matrix_that_fails_while_catching_up_is_built_afresh(dept):
    with matrices.current(dept.department.id) as broken:
        broken.gallery.put = None
    dept.fill(1)
    with matrices.current(dept.department.id) as matrix:
        assert (matrix is broken, matrix.photos) == (False, 1)
