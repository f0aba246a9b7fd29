from django.contrib.admin.apps import SimpleAdminConfig


class AdminApp(SimpleAdminConfig):
    """config.urls discovers the admin classes, so that commands and workers start without them."""

    default_site = "web.admin.site.Site"
