from rest_framework.routers import SimpleRouter

from mugshots.api import duplicates, imports, views

router = SimpleRouter(use_regex_path=False)
router.register("offenders", views.OffenderViewSet, "api-offender")
router.register("bookings", views.BookingViewSet, "api-booking")
router.register("photos", views.PhotoViewSet, "api-photo")
router.register("codings", views.CodingViewSet, "api-coding")
router.register("duplicates", duplicates.DuplicateViewSet, "api-duplicate")
router.register("imports", imports.ImportViewSet, "api-import")
router.register("exports", imports.ExportViewSet, "api-export")
urlpatterns = router.urls
