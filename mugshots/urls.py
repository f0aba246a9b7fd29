from django.urls import path

from mugshots import views

urlpatterns = [
    path("photos/<uuid:id>/", views.photo, name="photo"),
    path("coding/", views.workbench, name="workbench"),
    path("coding/progress/", views.coding_progress, name="coding-progress"),
]
