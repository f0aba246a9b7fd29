from django.urls import path

from people.views import person

urlpatterns = [
    path("people/<uuid:id>/", person.person_page, name="person"),
    path("people/<uuid:id>/bulletin/", person.bulletin, name="bulletin"),
]
