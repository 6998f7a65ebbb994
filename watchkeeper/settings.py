"""A laptop needs nothing set. DATABASE_URL and REDIS_URL make it a server: see docs/running.md."""

import re
import secrets
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import environ
from django.core.exceptions import ImproperlyConfigured

from api import limits
from rules import registry
from watchkeeper import data_folder

env = environ.Env()

DEBUG = False
# Phones reach a laptop by whatever address the hall gives it.
ALLOWED_HOSTS = [host.strip() for host in env.list("WATCHKEEPER_ALLOWED_HOSTS", default=[])] or ["*"]
SECRET_KEY = data_folder.key("WATCHKEEPER_SECRET_KEY") or secrets.token_hex(32)
ORGANISER_TOKEN = data_folder.key("WATCHKEEPER_ORGANISER_TOKEN")
REQUEST_THREADS = env.int("WATCHKEEPER_THREADS", default=12)

SEAT_BURST = env.int("WATCHKEEPER_SEAT_BURST", default=25_000)
SEAT_RATE = env.int("WATCHKEEPER_SEAT_RATE", default=500)
PUBLIC_URL = env.str("WATCHKEEPER_PUBLIC_URL", default="").rstrip("/")
# `serve` sets these.
LISTENING = ("", 0)  # Its host and port.
SCHEME = "http"
CERTIFIED_NAMES: tuple[str, ...] = ()  # The hosts that its own certificate is for.
LOCAL_NAME = ""  # The one that it announces, such as hall.local.
KEPT_AWAKE = False
SERVE_OPTIONS = ""  # Those that a spare laptop must repeat, ready to print.

INSTALLED_APPS = [
    "api",
    "campaigns",
    "web",
    "django_htmx",
    "django.contrib.staticfiles",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.gzip.GZipMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "web.scripts.StaticFiles",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "api.hosts.AllowedHosts",
]
SECURE_CROSS_ORIGIN_OPENER_POLICY = None  # Over plain HTTP, browsers only complain about it.
SECURE_HSTS_SECONDS = 31_536_000  # Sent only over HTTPS.
SILENCED_SYSTEM_CHECKS = [
    "security.W003",  # There are no CSRF tokens: api.endpoint takes a cookie only with a header of our own.
    "security.W008",  # Sending HTTP on to HTTPS is for the proxy that has the certificate.
    "security.W005",  # HSTS for subdomains,
    "security.W021",  # and preloading, are for the domain's owner to choose.
]

_RULESET_FOLDERS = [Path(str(files(ruleset.package))) for ruleset in registry.installed().values()]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [folder / "templates" for folder in _RULESET_FOLDERS],
        "APP_DIRS": True,
        "OPTIONS": {"builtins": ["django.templatetags.static", "web.tags", "web.server_tags"]},
    }
]
STATICFILES_DIRS = [folder / "static" for folder in _RULESET_FOLDERS if (folder / "static").is_dir()]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # Straight from the installed packages, with nothing to collect first.
WHITENOISE_MAX_AGE = 60  # Short, since the files keep their names in an upgrade.

if origins := [each.strip().rstrip("/") for each in env.list("WATCHKEEPER_CORS_ORIGINS", default=[])]:
    MIDDLEWARE.insert(0, "corsheaders.middleware.CorsMiddleware")
    CORS_ALLOW_ALL_ORIGINS, CORS_ALLOWED_ORIGINS, CORS_URLS_REGEX = "*" in origins, origins, r"^/api/"
    CORS_ALLOW_HEADERS = [
        "authorization",
        "content-type",
        "if-none-match",
        "last-event-id",
        "watchkeeper-stamp",
    ]
    CORS_EXPOSE_HEADERS = ["ETag", "Retry-After", "Server-Time", "Watchkeeper-Stamp"]

APPEND_SLASH = False
ROOT_URLCONF = "watchkeeper.urls"
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = limits.UPLOAD_BYTES
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

if url := env.str("DATABASE_URL", default=""):
    # Otherwise the parser would take part of the password for a port or a name, and quote it in an error.
    if re.match(r"[^/]*//[^/?#@]*:[^/?#@]*[/?#].*@", url):
        raise ImproperlyConfigured("in DATABASE_URL, write a password's / ? and # as %2F, %3F and %23.")
    DATABASES = {"default": {**env.db_url("DATABASE_URL"), "CONN_HEALTH_CHECKS": True}}
    DATABASES["default"]["OPTIONS"] = {
        "application_name": f"watchkeeper-{secrets.token_hex(4)}",  # `restore` looks for others.
        "connect_timeout": 5,
        "tcp_user_timeout": 15_000,
        "pool": {"min_size": 1, "max_size": REQUEST_THREADS + 4, "timeout": 5},
        **DATABASES["default"].get("OPTIONS", {}),
    }
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": data_folder.database(),
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A deferred transaction that turns into a write fails at once if another got there first.
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                # Without fullfsync, macOS leaves a commit in the drive's cache.
                "init_command": "PRAGMA fullfsync=ON; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    }

REDIS_URL = env.str("REDIS_URL", default="")
# Two installations on one Redis must not take each other's bells.
REDIS_PREFIX = f"watchkeeper:{DATABASES['default']['NAME']}:"

CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"global_keyprefix": REDIS_PREFIX} if REDIS_URL else {"polling_interval": 0.05}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BEAT_SCHEDULER = "worker.scheduler:SteadyScheduler"
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_POOL = "solo"  # A bell takes milliseconds. To ring more at once, run more workers.
CELERY_WORKER_ENABLE_REMOTE_CONTROL = bool(REDIS_URL)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "api.negotiation.AlwaysJson",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "api.problems.handle",
    "UNAUTHENTICATED_USER": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Watchkeeper",
    "DESCRIPTION": "Keeps the log and the clock of a wargame campaign.",
    "VERSION": version("watchkeeper"),
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "POSTPROCESSING_HOOKS": ["api.components.add_components"],
    "APPEND_COMPONENTS": {
        "securitySchemes": {
            "seat": {
                "type": "http",
                "scheme": "bearer",
                "description": "The token of a seat. Each answer to it has a `Watchkeeper-Stamp` header. "
                "Send the furthest back, and a server that lacks what you have read answers 409.",
            },
            "organiser": {"type": "http", "scheme": "bearer", "description": "The organiser's token."},
        }
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": "watchkeeper.server_log.Redacting",
            "format": "%(asctime)s %(levelname)s %(message)s",
        }
    },
    "filters": {"once": {"()": "watchkeeper.server_log.OnceAMinute"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line", "filters": ["once"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security": {"level": "CRITICAL"},
        "psycopg.pool": {"level": "ERROR"},
    },
}
