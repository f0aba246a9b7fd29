from rest_framework.routers import SimpleRouter

from people.api import cases, search

router = SimpleRouter(use_regex_path=False)
router.register("people", search.PeopleViewSet, "api-people")
router.register("people", cases.PersonCasesViewSet, "api-person")
urlpatterns = router.urls
