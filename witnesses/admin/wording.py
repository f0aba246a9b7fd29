from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db import models
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator

from accounts.acts import Act
from accounts.roles import Right
from web.admin.base import LedgerAdmin
from web.admin.forms import LedgerForm
from web.requests import act_of
from witnesses import instructions
from witnesses.events.wording import WordingText
from witnesses.models import Wording
from witnesses.operations.wording import publish_wording


@admin.register(Wording)
class WordingAdmin(LedgerAdmin):
    view_right, add_right = Right.WORK_CASES, Right.MANAGE_DEPARTMENT
    list_display = ("__str__", "created_at", "begins")
    readonly_fields = ("always_said",)
    fields = ("always_said", *WordingText.model_fields)
    formfield_overrides = {
        models.TextField: {"widget": forms.Textarea({"rows": 5, "class": "vLargeTextField"})}
    }

    def notice(self, act: Act) -> str:
        return (
            "The latest wording is in use. It follows Mugbook’s own instructions, which cannot be "
            "changed. To change or withdraw it, add another."
        )

    def begins(self, wording: Wording) -> str:
        return Truncator(wording.lineup or wording.viewing).chars(80) or "Nothing is added."

    @admin.display(description="Every witness is first told")
    def always_said(self, wording: Wording) -> str:
        lines = ((line,) for line in instructions.BEFORE_PHOTOS)
        return format_html("<div>{}</div>", format_html_join("", "{}<br>", lines))

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        current = instructions.wording_in_use(act_of(request).department.id) or Wording(number=0)
        text = {name: getattr(current, name) for name in WordingText.model_fields}
        return text | {"expected_version": current.number}

    def add(self, act: Act, form: LedgerForm) -> UUID:
        return publish_wording(act, text=form.details(WordingText), replaces=form.seen_version)
