"""Lists that cost the same at any size and depth: 1,000 rows at a time, in an index's order."""

from typing import Any, ClassVar

from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import PAGE_VAR, ChangeList
from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.core.paginator import Paginator
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest
from django.utils.functional import cached_property

from web.admin.base import LedgerAdmin
from web.requests import act_of

AFTER = "after"


class CappedPaginator(Paginator):
    most = 1000

    @cached_property
    def count(self) -> int:
        """In the list's order, or the planner would look for rare rows by reading the table."""
        rows: Any = self.object_list
        return int(rows.values("position")[: self.most].count())


class KeysetChangeList(ChangeList):
    """`?after=ID` starts the list beyond that row."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # To add these to a row's link Django resolves its address, which is a third of the page.
        self._way_back, self.preserved_filters = self.preserved_filters, ""
        # The search form sends `params` again, and a search must start from the top.
        self.after = self.params.pop(AFTER, "")

    @property
    def long_list(self) -> "KeysetAdmin":
        assert isinstance(self.model_admin, KeysetAdmin)
        return self.model_admin

    def url_for_result(self, result: Any) -> str:
        return f"{super().url_for_result(result)}?{self._way_back}".rstrip("?")

    def get_filters_params(self, params: Any = None) -> Any:
        return {k: v for k, v in super().get_filters_params(params).items() if k != AFTER}

    def get_query_string(self, new_params: Any = None, remove: Any = None) -> str:
        """Another filter or order starts from the top. Another page stays among these 1,000."""
        paging = new_params and new_params.keys() & {PAGE_VAR, AFTER}
        return super().get_query_string(new_params, remove if paging else [*(remove or ()), AFTER])

    def get_ordering(self, request: HttpRequest, queryset: QuerySet) -> list[Any]:
        """Ties go by position, and the same way round, so that one index gives the whole order."""
        first = str(super().get_ordering(request, queryset.order_by())[0])
        # Django sorts by whichever column the address names, whether or not it is sortable.
        if first.lstrip("-") not in (self.sortable_by or ()):
            first = self.model_admin.get_ordering(request)[0]
        tie = "-position" if first.startswith("-") else "position"
        return [first] if first.lstrip("-") in self.long_list.unique_orders else [first, tie]

    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> QuerySet:
        rows = super().get_queryset(request, exclude_parameters)
        return self._beyond(request, rows) if AFTER in request.GET else rows

    @property
    def onward(self) -> str:
        """On the last page of a full 1,000, the address of the rows beyond."""
        if self.result_count < CappedPaginator.most or self.page_num < self.paginator.num_pages:
            return ""
        return self.get_query_string({AFTER: list(self.result_list)[-1].pk})

    def _beyond(self, request: HttpRequest, rows: QuerySet) -> QuerySet:
        order = str(rows.query.order_by[0])
        field, past = order.lstrip("-"), "lt" if order.startswith("-") else "gt"
        # The row may have been sealed since it was listed.
        department = {self.long_list.department_field: act_of(request).department.id}
        own = self.model._base_manager.filter(**department)
        try:
            value, position = own.values_list(F(field), F("position")).get(id=request.GET[AFTER])
        except (ValidationError, ObjectDoesNotExist) as error:
            raise IncorrectLookupParameters from error
        later = Q(**{f"position__{past}": position})
        empty = Q(**{field: None})
        # PostgreSQL sorts an empty date above every other.
        if value is None:
            return rows.filter(~empty | later if past == "lt" else empty & later)
        beyond = Q(**{f"{field}__{past}e": value}) & (Q(**{f"{field}__{past}": value}) | later)
        return rows.filter(beyond if past == "lt" else beyond | empty)


class KeysetAdmin(LedgerAdmin):
    """For a table that grows without limit."""

    sortable_by: ClassVar[tuple[str, ...]] = ()
    paginator = CappedPaginator
    department_field: ClassVar[str] = "department"
    # Orders in which no two rows tie.
    unique_orders: ClassVar[tuple[str, ...]] = ("position",)
    # The list can be filtered on this date, and is then ordered by it.
    dated_by: ClassVar[str] = ""

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[KeysetChangeList]:
        return KeysetChangeList

    def get_ordering(self, request: HttpRequest) -> tuple[str, ...]:
        dated = self.dated_by and any(name.startswith(self.dated_by) for name in request.GET)
        return (f"-{self.dated_by}",) if dated else self.ordering
