from django.urls import path

from mugshots import views

urlpatterns = [
    path("photos/<uuid:id>/", views.photo, name="photo"),
]
