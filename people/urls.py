from django.urls import path

from people.views import aliases, person, search

urlpatterns = [
    path("people/", search.search, name="people"),
    path("people/describe/", search.describe, name="people-describe"),
    path("people/<uuid:id>/aliases/", aliases.edit, name="person-aliases"),
    path("people/<uuid:id>/", person.person_page, name="person"),
    path("people/<uuid:id>/bulletin/", person.bulletin, name="bulletin"),
]
