"""Tags that tell a page about the server itself."""

from django.conf import settings
from django.template import Library

from api import addresses, copy_report
from web.readiness import COPY_TROUBLE

register = Library()
register.filter(addresses.lasts)
register.simple_tag(addresses.shut_in)
register.simple_tag(copy_report.running_copy)


@register.simple_tag
def local_name() -> str:
    return str(settings.LOCAL_NAME)


@register.simple_tag
def copy_alarms() -> list[tuple[str, str]]:
    """Having no copy at all may be a choice, so that is said more quietly."""
    return [(state, text) for state, text in COPY_TROUBLE.items() if state != "none"]
