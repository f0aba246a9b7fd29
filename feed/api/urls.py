from django.urls import path

from feed.api.views import FeedViewSet

_feed = FeedViewSet.as_view({"get": "retrieve", "patch": "partial_update"})
urlpatterns = [path("feed/", _feed, name="api-feed")]
