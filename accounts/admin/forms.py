from collections.abc import Callable
from typing import Any
from uuid import UUID

from django import forms
from django.contrib.admin.widgets import ForeignKeyRawIdWidget
from django.core.exceptions import ValidationError
from django.db import models
from django.http import HttpRequest

from accounts.admin.links import url_of
from accounts.forms import OperationForm
from ledger.refusals import OutOfSight


class LedgerForm(OperationForm, forms.ModelForm):
    """The admin calls `is_valid` and then saves. Here the operation runs in the first call."""

    request: HttpRequest
    operation: Callable[["LedgerForm"], UUID]

    def is_valid(self) -> bool:
        if done := self.carry_out(lambda: type(self).operation(self)):
            if not type(self.instance)._default_manager.filter(pk=done).exists():
                raise OutOfSight
            self.instance.pk = done
        return bool(done)

    def validate_unique(self) -> None:
        """The operation checks this, after it has recognised a repeated submission."""


class ScopedIdWidget(ForeignKeyRawIdWidget):
    """Django's own would name whichever record an id belongs to, in any department."""

    records: models.QuerySet

    def label_and_url_for_value(self, value: Any) -> tuple[str, str]:
        try:
            record = self.records.filter(pk=value).first()
        except ValidationError:
            record = None
        return (str(record), url_of(record)) if record else ("", "")
