from django import template
from django.utils.html import format_html

from analytics.core.figures import Figure

register = template.Library()


@register.filter
def figure(found: Figure, style: str = ".2f") -> str:
    """A value with its interval and n, or the reason why there is none."""
    if found["value"] is None:
        return format_html('<span class="quiet">{}</span>', found.get("reason", ""))
    value, low, high = (
        format(number, style) for number in (found["value"], found["low"], found["high"])
    )
    return format_html(
        '<b>{}</b> <span class="interval">{} to {}, n = {}</span>',
        value,
        low,
        high,
        f"{found['n']:,}",
    )
