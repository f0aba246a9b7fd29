from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from accounts import operations
from accounts.acts import Act
from accounts.events import UserDetails
from accounts.models import User
from accounts.operations import sign_ins
from accounts.roles import Right, Role
from accounts.sign_on.queries import links_in_force
from web.admin.base import AdminAction, LedgerAdmin
from web.admin.forms import LedgerForm
from web.admin.links import url_of
from web.forms import NewPasswordForm


class UserForm(LedgerForm):
    roles = forms.MultipleChoiceField(choices=Role, widget=forms.CheckboxSelectMultiple)

    def _post_clean(self) -> None:
        """The operation checks the fields. The model's own checks would refuse a repeat."""


class NewUserForm(NewPasswordForm, UserForm):
    pass


@admin.register(User)
class UserAdmin(LedgerAdmin):
    view_right = add_right = change_right = Right.MANAGE_DEPARTMENT
    list_display = ("username", "full_name", "role_names", "is_active", "locked", "last_login")
    list_filter = ("is_active", "locked")
    search_fields = ("username", "full_name", "email")
    steps = (
        AdminAction(
            "password",
            "Set a new password",
            Right.MANAGE_DEPARTMENT,
            lambda act, user, form: operations.set_password(
                act, user=user.id, password=form.cleaned_data["password"]
            ),
            NewPasswordForm,
            explanation="This ends the user's sign-ins and API tokens.",
            done="The password was set. The user's sign-ins and API tokens have ended.",
        ),
        AdminAction(
            "unlock",
            "Unlock",
            Right.MANAGE_DEPARTMENT,
            lambda act, user, form: sign_ins.unlock(act, user=user.id),
            applies=lambda user: user.locked,
        ),
        AdminAction(
            "reset",
            "Reset the second factor",
            Right.MANAGE_DEPARTMENT,
            lambda act, user, form: sign_ins.reset_second_factor(act, user=user.id),
            applies=sign_ins.is_enrolled,
            explanation="For a lost phone. Make sure of who is asking: whoever next signs in "
            "to this account sets up the new one. This ends the user's sign-ins and API tokens.",
            done="The second factor was reset. The user's sign-ins and API tokens have ended.",
        ),
    )

    def streams(self, record: User) -> list[UUID]:
        links = record.sign_on_links.values_list("id", flat=True)
        return [record.id, record.sign_in_stream, *links]

    def shortcuts(self, act: Act, record: User) -> dict[str, str]:
        link = links_in_force().filter(user=record).first()
        return {"Single sign-on link": url_of(link)} if link else {}

    def get_fields(self, request: HttpRequest, obj: User | None = None) -> list[Any]:
        return ["username", "full_name", "email", "roles", "is_active" if obj else "password"]

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kw: Any
    ) -> Any:
        return super().get_form(request, obj, change, form=UserForm if obj else NewUserForm, **kw)

    @admin.display(description="Roles")
    def role_names(self, user: User) -> str:
        return ", ".join(user.roles)

    def add(self, act: Act, form: LedgerForm) -> UUID:
        password = form.cleaned_data["password"]
        return operations.add_user(act, details=form.details(UserDetails), password=password)

    def change(self, act: Act, form: LedgerForm) -> UUID:
        details = form.details(UserDetails)
        return operations.change_user(
            act, user=form.instance.pk, details=details, expected_version=form.seen_version
        )
