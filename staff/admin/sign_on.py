from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.urls import URLPattern

from accounts.acts import Act
from accounts.operations import sign_on
from accounts.operations.failures import KEPT
from accounts.roles import Right
from accounts.sign_on import queries
from accounts.sign_on.models import FailedSignIn, SignOnLink
from web.admin.base import AdminAction, LedgerAdmin
from web.forms import OperationForm


class ProviderFactorForm(OperationForm):
    accepted = forms.BooleanField(label="Accept the provider's second factor", required=False)


def _show_decision(act: Act, form: ProviderFactorForm) -> None:
    form.initial["accepted"] = queries.accepts_provider_factor(act.department)


@admin.register(SignOnLink)
class SignOnLinkAdmin(LedgerAdmin):
    view_right = Right.MANAGE_DEPARTMENT
    list_display = ("user", "name", "proof", "created_at", "in_force")
    fields = readonly_fields = (*list_display, "undone_at", "issuer", "subject")
    search_fields = ("user__username", "name")
    steps = (
        AdminAction(
            "undo",
            "Undo this link",
            Right.MANAGE_DEPARTMENT,
            lambda act, link, form: sign_on.undo_link(act, link=link.id),
            applies=lambda link: not link.undone_at,
            explanation="This ends the user's sign-ins and API tokens. A new link will need the "
            "account's password. If the wrong person was linked, set a new password too, and "
            "reset the second factor.",
            done="The link was undone. The user's sign-ins and API tokens have ended.",
        ),
    )
    list_steps = (
        AdminAction(
            "second-factor",
            "Decide on the second factor",
            Right.MANAGE_DEPARTMENT,
            lambda act, _, form: sign_on.decide_on_provider_factor(act, **form.arguments),
            ProviderFactorForm,
            explanation="If you accept it, Mugbook asks for no code when the provider attests a "
            "second factor. Whoever can reset an officer's factors at the provider can then sign "
            "in as that officer.",
            prepare=_show_decision,
            done="Your decision was saved.",
        ),
    )

    def notice(self, act: Act) -> str:
        if not queries.issuer():
            return "Single sign-on is not set up on this installation."
        if queries.accepts_provider_factor(act.department):
            return f"A second factor that {queries.issuer()} attests is accepted."
        return f"Staff who sign on at {queries.issuer()} also give a code to Mugbook."

    @admin.display(boolean=True)
    def in_force(self, link: SignOnLink) -> bool:
        return not link.undone_at and link.issuer == queries.issuer()


@admin.register(FailedSignIn)
class FailedSignInAdmin(LedgerAdmin):
    view_right = Right.MANAGE_DEPARTMENT
    list_display = ("at", "user", "reason")
    list_display_links = None
    search_fields = ("user__username", "reason")
    ordering = ("-id",)

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        return queries.failed_sign_ins(act.department).order_by(*self.ordering)

    def notice(self, act: Act) -> str:
        return (
            f"The last {KEPT} are kept for each account. Those with no user reached no account, "
            "and may come from any department."
        )

    def get_urls(self) -> list[URLPattern]:
        """The list says all that there is to say."""
        urls: list[Any] = super().get_urls()
        return [url for url in urls if not str(url.pattern)]
