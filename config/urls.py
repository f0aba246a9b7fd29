from django.contrib import admin
from django.urls import include, path

from config import monitoring, refusals, views
from config.home import home

admin.autodiscover()
handler500 = refusals.failure

# Addresses are tried in turn, so a witness's come early.
urlpatterns = [
    path("api/v1/", include("config.api")),
    path("", include("witnesses.urls")),
    path("", home, name="home"),
    path("", include("accounts.urls")),
    path("try/", views.try_as_witness, name="try"),
    path("metrics", monitoring.metrics, name="metrics"),
    path("healthz", views.healthz, name="healthz"),
    path("", include("mugshots.urls")),
    path("", include("analytics.urls")),
    path("admin/", admin.site.urls),
]
