import pytest
from django.contrib.auth import authenticate
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from accounts import operations
from accounts.acts import Act
from accounts.events import Policy, UserDetails
from accounts.models import User
from accounts.roles import Role
from ledger.refusals import Conflict, Forbidden, Invalid
from mugshots.operations.catalogue import open_department
from tests.support.addresses import ID, attempt, body, routes
from tests.support.drivers import PASSWORD, look

CASEWORK = {"administrator", "supervisor", "investigator"}
WHO_MAY_READ = {
    "/cases/": CASEWORK,
    "/admin/witnesses/witness/": CASEWORK,
    "/api/v1/sessions/": CASEWORK,
    "/admin/mugshots/offender/": CASEWORK,
    "/api/v1/bookings/": CASEWORK,
    "/api/v1/photos/": CASEWORK | {"coder"},
    "/api/v1/codings/": {"administrator", "supervisor", "coder"},
    "/admin/accounts/user/": {"administrator"},
    "/api/v1/users/": {"administrator"},
    "/admin/ledger/envelope/": {"administrator", "supervisor"},
    "/api/v1/events/": {"administrator", "supervisor"},
    "/admin/analytics/nightlyrun/": {"administrator", "supervisor", "analyst"},
}


@pytest.mark.parametrize("role", Role.values)
def test_each_role_reads_only_its_part(dept, role):
    client, photo = dept.browser(role), dept.book()
    for address, allowed in (WHO_MAY_READ | {f"/photos/{photo.id}/": CASEWORK | {"coder"}}).items():
        assert client.get(address).status_code == (200 if role in allowed else 403), address


@pytest.mark.parametrize("role", ["coder", "analyst"])
def test_coders_and_analysts_see_no_names(dept, role):
    photo = dept.book(look(1, 2), surname="Nameless")
    dept.add_witness(name="Nameless")
    client = dept.browser(role)
    addresses = [route for route in routes() if not ID.search(route) and route != "/healthz"]
    addresses += [f"/admin/mugshots/photo/{photo.id}/{page}/" for page in ("change", "history")]
    assert not [a for a in addresses if "Nameless" in body(attempt(client, "get", a))]


def test_an_operation_checks_the_right_itself(dept):
    with pytest.raises(Forbidden, match="manage the department"):
        operations.change_policy(dept.act("supervisor"), policy=Policy(name="Other"))


def test_disabling_a_user_ends_their_sign_in_and_tokens_at_once(dept):
    browser, api, user = dept.browser("coder"), dept.api("coder"), dept.user("coder")
    assert api.get("/api/v1/photos/").status_code == 200
    details = UserDetails(username=user.username, roles=["coder"], is_active=False)
    operations.change_user(dept.system, user=user.id, details=details)
    assert browser.get("/admin/").status_code == 302
    assert api.get("/api/v1/photos/").status_code == 401


def test_the_last_administrator_cannot_be_removed(dept):
    act = dept.act("administrator")
    with pytest.raises(Conflict, match="at least one active administrator"):
        operations.change_user(
            act, user=act.user.id, details=UserDetails(username="x", roles=["coder"])
        )
    assert User.objects.get(id=act.user.id).roles == ["administrator"]


def test_a_weak_password_or_a_taken_name_adds_no_user(dept):
    taken = dept.user("coder").username.upper()
    with pytest.raises(Invalid, match="too short"):
        operations.add_user(
            dept.system, details=UserDetails(username="a", roles=["coder"]), password="abc"
        )
    with pytest.raises(Conflict, match="taken"):
        operations.add_user(
            dept.system, details=UserDetails(username=taken, roles=["coder"]), password=PASSWORD
        )
    assert User.objects.count() == 1


def test_a_user_changes_their_own_password_and_stays_signed_in(dept):
    browser, new = dept.browser("coder"), "another long password"
    form = {"old_password": PASSWORD, "new_password1": new, "new_password2": new}
    assert browser.post("/password/", form).status_code == 302
    assert browser.get("/admin/").status_code == 200
    assert dept.user("coder").check_password(new)


def test_demo_accounts_work_only_in_a_demo(db, settings):
    department = open_department(slug="demo", policy=Policy(name="D"), at=timezone.now(), demo=True)
    details = UserDetails(username="demo-coder", roles=["coder"])
    operations.add_user(Act.by_system(department), details=details, password=PASSWORD)
    assert authenticate(username="demo-coder", password=PASSWORD) is None
    assert Client().post("/try/").status_code == 404
    settings.DEMO = True
    assert authenticate(username="demo-coder", password=PASSWORD)


def test_there_is_no_way_to_a_superuser(db):
    with pytest.raises(CommandError, match="no superuser"):
        call_command("createsuperuser")
