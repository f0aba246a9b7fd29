from django.db import models
from django.urls import reverse
from django.utils.html import format_html


def url_of(record: models.Model) -> str:
    meta = record._meta
    return reverse(f"admin:{meta.app_label}_{meta.model_name}_change", args=[record.pk])


def link_to(record: models.Model) -> str:
    return format_html('<a href="{}">{}</a>', url_of(record), record)
