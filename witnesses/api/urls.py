from rest_framework.routers import SimpleRouter

from witnesses.api import staff, witness

router = SimpleRouter(use_regex_path=False)
router.register("cases", staff.CaseViewSet, "api-case")
router.register("witnesses", staff.WitnessViewSet, "api-case-witness")
router.register("sessions", staff.SessionViewSet, "api-session")
router.register("witness", witness.WitnessViewSet, "api-witness")
urlpatterns = router.urls
