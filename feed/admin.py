from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from accounts.roles import Right
from feed import drop_folder, queries
from feed.models import Feed
from feed.operations.settings import set_feed
from web.admin.base import LedgerAdmin
from web.forms import OperationForm
from web.requests import act_of, posted


class FeedForm(OperationForm):
    on = forms.BooleanField(label="Take files from the folder", required=False)
    late_after_hours = forms.IntegerField(
        label="Hours without a file before it is late",
        help_text="26 suits a file every night, and 74 a jail that sends none at weekends.",
    )


@admin.register(Feed)
class FeedAdmin(LedgerAdmin):
    """A department has one feed, so the list's address is its only page."""

    view_right = Right.EDIT_OFFENDERS

    def get_urls(self) -> list[URLPattern]:
        return [url for url in super().get_urls() if url.name == "feed_feed_changelist"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        act = act_of(request)
        act.require(self.view_right)
        status = queries.status(act.department, act.at)
        version = act.version_of(Feed.id_for(act.department.id))
        form = FeedForm(posted(request), initial=vars(status.feed) | {"expected_version": version})
        if form.carry_out(
            lambda: set_feed(act, **form.arguments, expected_version=form.seen_version)
        ):
            messages.success(request, "The feed's settings were saved.")
            return redirect(request.path)
        context = {
            "form": form,
            "status": status,
            "details": queries.details(act),
            "folder": drop_folder.path_of(act.department),
        }
        return self.page(request, "admin/feed/status.html", "Feed of bookings", None, context)
