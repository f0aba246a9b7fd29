from django.contrib import admin
from django.contrib.auth.views import LogoutView
from django.urls import include, path

from accounts.views import change_password
from config import views
from config.home import home

admin.autodiscover()

urlpatterns = [
    path("", home, name="home"),
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", change_password, name="change-password"),
    path("try/", views.try_as_witness, name="try"),
    path("healthz", views.healthz, name="healthz"),
    path("", include("mugshots.urls")),
    path("", include("analytics.urls")),
    path("", include("witnesses.urls")),
    path("admin/", admin.site.urls),
    path("api/v1/", include("config.api")),
]
