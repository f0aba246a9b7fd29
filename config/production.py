"""Settings behind a TLS proxy. Nothing is generated here, and a missing secret stops the start."""

import re

from django.core.exceptions import ImproperlyConfigured

from config.settings import *  # noqa: F403
from config.settings import ALLOWED_HOSTS, env

REQUIRED = (
    "MUGBOOK_SECRET_KEY",
    "MUGBOOK_SIGNING_KEY",
    "MUGBOOK_HOSTS",
    "DATABASE_URL",
    "REDIS_URL",
)

if missing := [name for name in REQUIRED if not env.str(name, "")]:
    raise ImproperlyConfigured(f"Production settings need {', '.join(missing)}.")
for name in REQUIRED[:2]:
    key = env.str(name)
    if not re.fullmatch("[0-9a-f]{64}", key) or len(set(key)) < 8:
        raise ImproperlyConfigured(f"{name} must be 64 random hex digits: openssl rand -hex 32")
if env.bool("MUGBOOK_DEMO", False):
    raise ImproperlyConfigured("The demo does not run under production settings.")

# For monitoring, and for programs on the same machine.
ALLOWED_HOSTS = [*ALLOWED_HOSTS, "127.0.0.1"]
BEHIND_PROXY = True
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
SECURE_SSL_REDIRECT = True
SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
