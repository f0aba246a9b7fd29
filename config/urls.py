from django.contrib import admin
from django.urls import include, path

from demo.views import try_as_witness
from hosting import monitoring
from hosting.http import error_pages
from hosting.views import healthz
from staff.views.home import home

admin.autodiscover()
handler500 = error_pages.failure

# Addresses are tried in turn, so a witness's come early.
urlpatterns = [
    path("api/v1/", include("config.api")),
    path("", include("witnesses.urls")),
    path("", home, name="home"),
    path("", include("people.urls")),
    path("", include("staff.urls")),
    path("try/", try_as_witness, name="try"),
    path("metrics", monitoring.metrics, name="metrics"),
    path("healthz", healthz, name="healthz"),
    path("", include("mugshots.urls")),
    path("", include("workbench.urls")),
    path("", include("analytics.urls")),
    path("admin/", admin.site.urls),
]
