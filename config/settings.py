"""One set of settings for every use. The environment variables are listed in docs/deployment.md."""

from pathlib import Path

import django_stubs_ext
from celery.schedules import crontab
from environ import Env

from hosting.local.home import home_folder, read_secret
from messaging.address import broker_url

django_stubs_ext.monkeypatch()
env = Env()

HOME = home_folder()
DEMO = env.bool("MUGBOOK_DEMO", False)
DEMO_PEOPLE = env.int("MUGBOOK_DEMO_PEOPLE", 1000)
DEBUG = False
SECRET_KEY = env.str("MUGBOOK_SECRET_KEY", "") or read_secret(HOME, "django")
ALLOWED_HOSTS = env.list("MUGBOOK_HOSTS", default=["127.0.0.1", "localhost"])

INSTALLED_APPS = [
    "demo",
    "studies",
    "hosting",
    "staff",
    "orders",
    "photo_model",
    "analytics",
    "workbench",
    "people",
    "witnesses",
    "retrieval",
    "feed",
    "mugshots",
    "web",
    "accounts",
    "ledger",
    "config.admin_app.AdminApp",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.contrib.postgres",
    "django.forms",
    "django_filters",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "hosting.http.proxies.check_proxy",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "hosting.monitoring.observe",
    "hosting.http.headers.private_responses",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "web.middleware.idle_timeout",
    "hosting.http.limits.Limits",
    "witnesses.views.handover.back_to_witness",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "web.middleware.department_time",
    "witnesses.views.sightings.Sightings",
    "hosting.http.error_pages.RefusalPages",
]

ROOT_URLCONF = "config.urls"
FORM_RENDERER = "web.form_renderer.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "hosting.alerts.alerts",
            ]
        },
    }
]

_database = Env.db_url_config(env.str("DATABASE_URL", "") or "postgresql:///mugbook?host=/unset")
DATABASES = {
    "default": {
        **_database,
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        # Statements are prepared when `ledger.postgres.prepared` asks, and never unasked.
        "OPTIONS": {**_database.get("OPTIONS", {}), "prepare_threshold": 2**62},
    }
}
DATABASE_APP_ROLE = env.str("DATABASE_APP_ROLE", "")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

PHOTO_MODEL = env.str("MUGBOOK_PHOTO_MODEL", "")
PHOTO_THREADS = env.int("MUGBOOK_PHOTO_THREADS", 0)

# Each department's watched folder is FEED_ROOT/SLUG.
FEED_ROOT = Path(env.str("MUGBOOK_FEED_ROOT", "") or HOME / "feed").expanduser().absolute()
FEED_QUIET_SECONDS = env.float("MUGBOOK_FEED_QUIET_SECONDS", 50)

LEDGER_SIGNING_KEY = env.str("MUGBOOK_SIGNING_KEY", "") or read_secret(HOME, "signing")
LEDGER_CHECKPOINTS = HOME / "checkpoints"

# The handlers of an event run in this order, so that each can read the tables written before it.
PROJECTIONS = [
    "accounts.projections",
    "accounts.sign_on.projections",
    "mugshots.predictions.projections",
    "mugshots.projections.catalogue",
    "mugshots.projections.codings",
    "mugshots.projections.imports",
    "mugshots.projections.records",
    "mugshots.projections.orders",
    "mugshots.projections.photos",
    "mugshots.projections.coverage",
    "mugshots.projections.erasure",
    "feed.projections",
    "mugshots.projections.search",
    "retrieval.projections",
    "witnesses.projections.cases",
    "witnesses.projections.lineups",
    "witnesses.projections.sessions",
    "witnesses.projections.opening",
    "witnesses.projections.suspects",
    "witnesses.projections.presenting",
    "witnesses.projections.wording",
    "analytics.projections",
]
# What a higher app must record because of a lower app's events, in the same transaction.
REACTIONS = [
    "witnesses.operations.voiding.review_lineups",
    "witnesses.operations.standing.review_standings",
]

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.backend.StaffBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 12},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "accounts.passwords.UnlikeUsername"},
]
USE_NOTICE = env.str(
    "MUGBOOK_USE_NOTICE",
    "This system holds restricted criminal justice records and is for authorised use only. "
    "What you look at and do is recorded and may be audited. Misuse may be an offence. "
    "By signing in you accept this.",
)
OIDC = {}
if issuer := env.str("MUGBOOK_OIDC_ISSUER", ""):
    OIDC = {
        "server_metadata_url": f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        "client_id": env.str("MUGBOOK_OIDC_CLIENT_ID"),
        "client_secret": env.str("MUGBOOK_OIDC_CLIENT_SECRET"),
    }
OIDC_TWO_FACTOR_ACRS = env.list("MUGBOOK_OIDC_TWO_FACTOR_ACRS", default=[])
# Whether the last address in X-Forwarded-For can be believed.
BEHIND_PROXY = False
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "home"
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
# A message may name a case, and must not outlive the sign-in on a device handed to a witness.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
CSRF_FAILURE_VIEW = "hosting.http.error_pages.stale_form"

EMAIL_CONFIG = env.email("EMAIL_URL", default="dummymail://")
vars().update(EMAIL_CONFIG)
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("MUGBOOK_EMAIL_FROM", "mugbook@localhost")

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Español")]
TIME_ZONE = "UTC"
USE_TZ = True
FORMAT_MODULE_PATH = "web.formats"

STATIC_URL = "/static/"
# Served straight from the installed packages, so that there is no collection step.
WHITENOISE_USE_FINDERS = True
STORAGES = {
    "default": {
        "BACKEND": "mugshots.storage.DurableFolder",
        "OPTIONS": {"location": Path(HOME, "photos")},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env.str("MUGBOOK_S3_BUCKET", ""):
    # Credentials come from boto3's usual variables. Names are hashes, so overwriting is harmless.
    STORAGES["default"] = {
        "BACKEND": "mugshots.buckets.Bucket",
        "OPTIONS": {
            "bucket_name": bucket,
            "endpoint_url": env.str("MUGBOOK_S3_ENDPOINT", "") or None,
        },
    }
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "hosting.http.uploads.UnnamedFileHandler",
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "web.api.access.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["web.api.access.HasRight"],
    "DEFAULT_THROTTLE_CLASSES": ["hosting.http.limits.RequestRate"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["web.api.parsing.BoundedJSONParser"],
    "DEFAULT_FILTER_BACKENDS": [
        "django_filters.rest_framework.DjangoFilterBackend",
        "rest_framework.filters.SearchFilter",
    ],
    "DEFAULT_PAGINATION_CLASS": "web.api.paging.NewestFirst",
    "DEFAULT_SCHEMA_CLASS": "web.api.schema.Schema",
    "EXCEPTION_HANDLER": "web.api.errors.handle",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Mugbook",
    "DESCRIPTION": "Witness searches of mugshots. A pick is a lead, not an identification.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    # Choices stay inline. As components, the many fields named `kind` or `status` would collide.
    "POSTPROCESSING_HOOKS": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

CELERY_BROKER_URL = broker_url(env.str("REDIS_URL", ""))
CELERY_ACCEPT_CONTENT = ["json"]
CELERY_TASK_IGNORE_RESULT = True
# Celery would otherwise reconnect to PostgreSQL for every search.
CELERY_DB_REUSE_MAX = 10_000
CELERY_TASK_DEFAULT_QUEUE = "jobs"
CELERY_TASK_ROUTES = {"retrieval.*": {"queue": "ranking"}, "photos.*": {"queue": "photos"}}
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
BEAT_SECONDS = env.float("MUGBOOK_BEAT_SECONDS", 60)
_every_beat = {"schedule": BEAT_SECONDS, "options": {"expires": BEAT_SECONDS}}
CELERY_BEAT_SCHEDULE = {
    "nightly runs": {"task": "analytics.start_due_runs", **_every_beat},
    "verification": {"task": "ledger.verify", "schedule": crontab(hour=4, minute=0)},
    "photo files": {"task": "hosting.verify_photos", "schedule": crontab(hour=4, minute=30)},
    "imports": {"task": "mugshots.tend_imports", **_every_beat},
    "feeds": {"task": "feed.look_at_all", **_every_beat},
    "legal holds": {"task": "mugshots.end_holds", "schedule": 3600},
    "checkpoints": {"task": "ledger.sign_checkpoints", "schedule": 3600},
    "photo measures": {"task": "fillers.measure_photos", **_every_beat},
    "photos": {"task": "photos.start_due_work", **_every_beat},
}

METRICS_TOKEN = env.str("MUGBOOK_METRICS_TOKEN", "")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "hosting.logs.JsonLines"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "mugbook.requests": {"level": "INFO"},
        # Its warnings quote the address, which a user may have typed anything into.
        "django.request": {"level": "ERROR"},
    },
}
