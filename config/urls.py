from django.contrib import admin
from django.urls import include, path

from config import monitoring, views
from config.home import home

admin.autodiscover()
handler500 = views.failure

urlpatterns = [
    path("", home, name="home"),
    path("", include("accounts.urls")),
    path("try/", views.try_as_witness, name="try"),
    path("metrics", monitoring.metrics, name="metrics"),
    path("healthz", views.healthz, name="healthz"),
    path("", include("mugshots.urls")),
    path("", include("analytics.urls")),
    path("", include("witnesses.urls")),
    path("admin/", admin.site.urls),
    path("api/v1/", include("config.api")),
]
