from collections.abc import Callable, Sequence
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect

from accounts.actors import FEED, name_of
from accounts.acts import Act
from accounts.roles import Right
from mugshots import downloads, exports
from mugshots.admin.base import GalleryAdmin
from mugshots.events.imports import summary
from mugshots.importing.columns import LABELS
from mugshots.importing.rosters import Options
from mugshots.importing.staging import Folder
from mugshots.models import Import
from mugshots.operations.imports import jobs, previews
from web.admin.base import AdminAction
from web.admin.links import url_of
from web.forms import OperationForm
from web.requests import act_of, posted

SHOWN_ROWS = 15
WORK_IT_OUT = ("", "Work it out from the file")


class UploadForm(OperationForm):
    kind = forms.ChoiceField(
        label="What to import", choices=Import.Kind, initial="roster", widget=forms.RadioSelect
    )
    file = forms.FileField(
        label="Roster or table",
        required=False,
        help_text="CSV, TSV or Excel, as your records system saves it; or ANSI/NIST transactions, "
        "one or a ZIP of them.",
    )
    photos = forms.FileField(
        required=False,
        help_text="A ZIP. Each file is named in a column of the roster, or has the booking number "
        "in its name. It can come alone, for bookings that are here already.",
    )


class OptionsForm(OperationForm):
    date_order = forms.ChoiceField(
        label="Dates such as 03/04/1990",
        required=False,
        choices=[WORK_IT_OUT, ("mdy", "Month first: 4 March"), ("dmy", "Day first: 3 April")],
    )
    weight_unit = forms.ChoiceField(
        label="Weights with no unit",
        required=False,
        choices=[WORK_IT_OUT, ("lb", "Pounds"), ("kg", "Kilograms")],
    )
    encoding = forms.ChoiceField(
        label="If accents look wrong",
        required=False,
        choices=[
            WORK_IT_OUT,
            ("cp1252", "Windows, Western European"),
            ("cp1250", "Windows, Central European"),
            ("cp1251", "Windows, Cyrillic"),
            ("cp850", "DOS"),
            ("mac_roman", "Older Mac"),
        ],
    )
    remember = forms.BooleanField(
        label="Remember this for files with the same headers", required=False
    )

    def add_columns(self, headers: Sequence[str], fields: Sequence[str]) -> None:
        choices = [("", "Ignore"), *LABELS.items()]
        for place, (header, field) in enumerate(zip(headers, fields, strict=True)):
            self.fields[f"column-{place}"] = forms.ChoiceField(
                label=header, choices=choices, initial=field, required=False
            )

    def options(self, headers: Sequence[str]) -> Options:
        data = self.cleaned_data
        return Options(
            columns={header: data[f"column-{place}"] for place, header in enumerate(headers)},
            date_order=data["date_order"] or None,
            weight_unit=data["weight_unit"] or None,
            encoding=data["encoding"],
        )


@admin.register(Import)
class ImportAdmin(GalleryAdmin):
    view_right = add_right = Right.EDIT_OFFENDERS
    list_display = ("__str__", "kind", "state", "result", "who", "created_at")
    list_filter = ("state",)
    change_list_template = "admin/gallery/import_list.html"
    steps = (
        AdminAction(
            "discard",
            "Discard",
            Right.EDIT_OFFENDERS,
            lambda act, job, form: jobs.discard(act, job=job.id),
            explanation="It stops, and its files are deleted. Whatever it has imported stays.",
        ),
    )

    def pages(self) -> dict[str, Callable[..., Any]]:
        return {
            "export/": self.export,
            "<uuid:id>/progress/": self.progress,
            "<uuid:id>/rejected/": self.rejected,
        }

    @admin.display(description="by")
    def who(self, job: Import) -> str:
        return str(job.by or name_of(FEED if job.from_feed else None))

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        act = act_of(request)
        act.require(Right.EDIT_OFFENDERS)
        form = UploadForm(posted(request), request.FILES or None)
        if job := form.carry_out(lambda: jobs.upload(act, **form.arguments)):
            return redirect(url_of(act.find(Import, job)))
        context = {"form": form, "step": {"label": "Upload and preview"}}
        return self.page(request, "admin/ledger_step.html", "Import", None, context)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        act, job = act_of(request), self._record(request, object_id)
        folder = Folder.of(job.department_id, job.id)
        if job.is_waiting:
            return self._confirmation(request, act, job, folder)
        context = {"job": job, "result": job.result, "reports": folder.reports}
        return self.page(request, "admin/gallery/import.html", str(job), None, context)

    def _confirmation(
        self, request: HttpRequest, act: Act, job: Import, folder: Folder
    ) -> HttpResponse:
        preview = previews.preview(act, job=job.id, options=folder.options)
        initial = preview.options.model_dump() | {"remember": job.from_feed}
        form = OptionsForm(posted(request), initial=initial)
        form.add_columns(preview.headers, preview.fields)
        if form.is_bound and form.is_valid():
            options = form.options(preview.headers)
            if options.encoding != preview.options.encoding:
                # The headers themselves may read differently.
                renamed = previews.preview(
                    act, job=job.id, options=Options(encoding=options.encoding)
                )
                options = form.options(renamed.headers[: len(preview.headers)])
            save = form.cleaned_data["remember"]
            if "start" in request.POST and form.carry_out(
                lambda: jobs.confirm(act, job=job.id, options=options, save=save)
            ):
                return redirect(request.path)
            preview = previews.preview(act, job=job.id, options=options)
        columns = (field for field in form if field.name.startswith("column-"))
        context = {
            "job": job,
            "form": form,
            "settings": [f for f in form.visible_fields() if f.name in form.declared_fields],
            "preview": preview,
            "summary": summary(preview.counts),
            "columns": list(zip(columns, preview.examples, strict=False)),
            "readings": preview.readings[:SHOWN_ROWS],
            "troubled": [r for _, r in preview.readings if r.problem or r.flags][:SHOWN_ROWS],
            "stopped": previews.why_stopped(job),
        }
        return self.page(
            request, "admin/gallery/import_preview.html", "Check, then import", None, context
        )

    def progress(self, request: HttpRequest, id: UUID) -> HttpResponse:
        job = self._record(request, str(id))
        return JsonResponse({name: getattr(job, name) for name in ("state", *Import.unprojected)})

    def rejected(self, request: HttpRequest, id: UUID) -> Any:
        job = self._record(request, str(id))
        return downloads.rejections(act_of(request), job, request.GET.get("of", "rows"))

    def export(self, request: HttpRequest) -> Any:
        act = act_of(request)
        act.require(Right.EDIT_OFFENDERS)
        if request.method == "POST":
            return downloads.export(act, request.POST.get("what", ""))
        context = {"exports": exports.EXPORTS}
        return self.page(request, "admin/gallery/export.html", "Export", None, context)
