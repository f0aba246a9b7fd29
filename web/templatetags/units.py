from django import template

from accounts import customs

register = template.Library()


@register.filter
def height(cm: int | None) -> str:
    return customs.current().height(cm)


@register.filter
def weight(kg: int | None, lb: int | None = None) -> str:
    return customs.current().weight(kg, lb)
