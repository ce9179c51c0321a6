"""Django's settings, from the environment. Importing them creates nothing on disk."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from django.conf import global_settings

from judge.core.errors import JudgeError
from judge.core.locales import ENGLISH, locales
from judge.core.messages import Message
from judge.course import environment as _environment
from judge.course import limits as _limits
from judge.kinds.assets import asset_folders
from judge.resources import TEMPLATES as _TEMPLATES

JUDGE_DATA = Path(
    os.environ.get("JUDGE_DATA") or platformdirs.user_data_dir("judge", appauthor=False)
).expanduser().resolve()  # fmt: skip
JUDGE_REDIS_URL = os.environ.get("JUDGE_REDIS_URL", "")
JUDGE_PUBLIC_URL = os.environ.get("JUDGE_PUBLIC_URL", "").strip().rstrip("/")
JUDGE_SECRET_FILE = JUDGE_DATA / "secret"


def _database(url: str) -> dict[str, Any]:
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": JUDGE_DATA / "judge.sqlite3",
            "CONN_MAX_AGE": 300,
            "OPTIONS": {
                # A transaction that takes the write lock late can only fail, never wait.
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                # FULL: a receipt must outlive a power cut.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
                # What is deleted must not stay behind in the file.
                "PRAGMA secure_delete=ON",
            },
        }
    # The URL may hold a password, so no message repeats it.
    wrong = JudgeError(Message("operations.bad_database_url"))
    if not url.startswith(("postgres://", "postgresql://")):
        raise wrong
    try:
        database = dict(dj_database_url.parse(url, conn_max_age=300, conn_health_checks=True))
    except ValueError:
        raise wrong from None
    try:
        import psycopg  # noqa: F401
    except ImportError as error:
        raise JudgeError(Message("operations.no_libpq")) from error
    options: Any = database.setdefault("OPTIONS", {})
    options.setdefault("connect_timeout", 5)
    # A connection to a host that has vanished would otherwise hang for a quarter of an hour.
    options.setdefault("keepalives_idle", 10)
    options.setdefault("keepalives_interval", 5)
    options.setdefault("tcp_user_timeout", 20_000)
    return database


DATABASES = {"default": _database(os.environ.get("JUDGE_DATABASE_URL", ""))}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Empty on a worker, which signs nothing; Django refuses to use an empty key.
SECRET_KEY = os.environ.get("JUDGE_SECRET_KEY") or (
    JUDGE_SECRET_FILE.read_text("ascii").strip() if JUDGE_SECRET_FILE.is_file() else ""
)

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
_public = urlsplit(JUDGE_PUBLIC_URL)
if JUDGE_PUBLIC_URL:
    if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
        raise JudgeError(Message("operations.bad_public_url", url=JUDGE_PUBLIC_URL))
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [JUDGE_PUBLIC_URL]

JUDGE_BEHIND_TLS = _public.scheme == "https"
if JUDGE_BEHIND_TLS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = [r"^health/?$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "judge.course",
    "judge.course.queue",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "judge.course.web.middleware.Defaults",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "judge.course.urls"
WSGI_APPLICATION = "judge.course.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [_TEMPLATES],
        "OPTIONS": {"environment": "judge.course.web.templating.environment"},
    }
]
STATIC_URL = "/static/"
# The site shares the styles and scripts that lie among the templates of reports.
STATICFILES_DIRS = [
    *asset_folders().items(),
    ("course", _TEMPLATES / "course" / "static"),
    *((folder, _TEMPLATES / folder) for folder in ("report", "classroom", "handout")),
]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "course.User"
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
LOGIN_URL = "sign-in"
JUDGE_PASSWORDS = _environment.switch("JUDGE_PASSWORDS")
JUDGE_OIDC_ISSUER, JUDGE_OIDC_CLIENT_ID, JUDGE_OIDC_CLIENT_SECRET = _environment.provider()
JUDGE_OIDC_USERNAME_CLAIM = _environment.text("JUDGE_OIDC_USERNAME_CLAIM")
JUDGE_OIDC_SCOPES = _environment.text("JUDGE_OIDC_SCOPES", "profile email")
# Cookies ignore ports, so the usual names would clash with other sites on localhost.
SESSION_COOKIE_NAME = "judge_session"
CSRF_COOKIE_NAME = "judge_csrf"
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "judge.course.web.error_views.stale_form"
# Each route has a limit of its own, which is checked before the body is read.
DATA_UPLOAD_MAX_MEMORY_SIZE = None
# Uploads are read whole anyway, and a full temporary folder must not stop one.
FILE_UPLOAD_MAX_MEMORY_SIZE = _limits.REQUEST_MB * _limits.MB

globals().update(_environment.mail_server(_environment.text("JUDGE_EMAIL_URL")))
JUDGE_EMAIL_FROM = _environment.text("JUDGE_EMAIL_FROM")

LANGUAGE_CODE = ENGLISH
# Django's first variant of each of our languages, such as zh-hans for zh.
LANGUAGES = [
    next(each for each in global_settings.LANGUAGES if each[0].partition("-")[0] == locale)
    for locale in locales()
]
LANGUAGE_COOKIE_NAME = "judge_language"
USE_TZ = True
TIME_ZONE = "UTC"

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "{asctime} {levelname} [{process}] {name}: {message}", "style": "{"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "judge": {"level": "INFO"},
        "django": {"level": "WARNING"},
        # Its warnings quote the path, and the path of a one-time link is a secret.
        "django.request": {"level": "ERROR"},
    },
}
