import os

from django.core.wsgi import get_wsgi_application

from hosting.http.chunked_bodies import ChunkedRequest

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = get_wsgi_application()
application.request_class = ChunkedRequest
