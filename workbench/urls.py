from django.urls import path

from workbench import views

urlpatterns = [
    path("coding/", views.workbench, name="workbench"),
    path("coding/progress/", views.coding_progress, name="coding-progress"),
]
