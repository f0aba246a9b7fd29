from django.urls import path

from witnesses.views import builder, overrides, suspects

urlpatterns = [
    path("cases/<uuid:id>/suspects/new/", suspects.name_suspect, name="name-suspect"),
    path("witnesses/<uuid:id>/override/", overrides.request_override, name="request-override"),
    path("overrides/", overrides.queue, name="overrides"),
    path("overrides/<uuid:id>/", overrides.decide, name="decide-override"),
    path("suspects/<uuid:id>/image/", suspects.image, name="suspect-image"),
    path("suspects/<uuid:id>/uncropped/", suspects.uncropped_image, name="suspect-uncropped"),
    path("suspects/<uuid:id>/crop/", suspects.crop, name="crop-suspect"),
    path("suspects/<uuid:id>/replace/", suspects.replace_photo, name="replace-suspect-photo"),
    path("suspects/<uuid:id>/rate/", suspects.rate, name="rate-suspect"),
    path("suspects/<uuid:id>/clear/", suspects.clear, name="clear-suspect"),
    path("lineups/new/", builder.new_lineup, name="new-lineup"),
    path("lineups/<uuid:id>/", builder.lineup_page, name="lineup"),
    path("lineups/<uuid:id>/members/<int:number>/", builder.member_image, name="member-image"),
    path("lineups/<uuid:id>/uncropped/", builder.uncropped_image, name="lineup-uncropped"),
    path("lineups/<uuid:id>/discard/", builder.discard, name="discard-lineup"),
]
