"""REDIS_URL, as Celery must be given it."""

from urllib.parse import parse_qsl, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured


def broker_url(redis_url: str) -> str:
    """Left to itself, Celery would trust any certificate at a `rediss://` address."""
    address = urlsplit(redis_url)
    if address.scheme != "rediss":
        return redis_url.replace("unix://", "redis+socket://")
    options = {"ssl_cert_reqs": "required"} | dict(parse_qsl(address.query))
    if (
        options["ssl_cert_reqs"] not in ("required", "CERT_REQUIRED")
        or options.pop("ssl_check_hostname", "true").lower() != "true"
    ):
        raise ImproperlyConfigured(
            "REDIS_URL cannot switch off the checks of the server's certificate. "
            "Name the authority that signed it instead, with ?ssl_ca_certs=FILE."
        )
    return address._replace(query=urlencode(options)).geturl()
