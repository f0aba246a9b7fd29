from collections.abc import Callable
from uuid import UUID

from django import forms
from django.http import HttpRequest

from ledger.refusals import OutOfSight
from web.forms import OperationForm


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
