from typing import Any

from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

ORDER = ("witnesses", "mugshots", "feed", "retrieval", "analytics", "accounts", "ledger")


class Site(admin.AdminSite):
    site_header = site_title = "Mugbook"
    index_title = "Records"

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        """Django's own groups and permissions play no part: roles do."""
        if model_or_iterable[0]._meta.app_label in ORDER:
            super().register(model_or_iterable, admin_class, **options)

    def get_urls(self) -> list[Any]:
        """Without "view on site", which would confirm that another department's record exists."""
        return [url for url in super().get_urls() if getattr(url, "name", "") != "view_on_site"]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        apps = super().get_app_list(request, app_label)
        return sorted(apps, key=lambda app: ORDER.index(app["app_label"]))

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one way in, so that there is one place to guard it."""
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("change-password")
