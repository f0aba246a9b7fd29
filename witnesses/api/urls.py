from rest_framework.routers import SimpleRouter

from witnesses.api import assignments, cases, lineups, sessions, suspects, witness, wording

router = SimpleRouter(use_regex_path=False)
router.register("witness", witness.WitnessStepViewSet, "api-witness")
router.register("cases", cases.CaseViewSet, "api-case")
router.register("witnesses", cases.WitnessViewSet, "api-case-witness")
router.register("sessions", sessions.SessionViewSet, "api-session")
router.register("suspects", suspects.SuspectViewSet, "api-suspect")
router.register("lineups", lineups.LineupViewSet, "api-lineup")
router.register("assignments", assignments.AssignmentViewSet, "api-assignment")
router.register("overrides", lineups.OverrideViewSet, "api-override")
router.register("wordings", wording.WordingViewSet, "api-wording")
urlpatterns = router.urls
