"""The witness's API. A witness's token works here alone, and a staff token never does."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib.auth.models import AnonymousUser
from django.http import HttpResponse
from django.utils import timezone, translation
from drf_spectacular.utils import extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny, BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from accounts.acts import Act
from mugshots.api.views import JPEG
from web.api.access import BearerAuthentication, TokenScheme
from web.api.base import valid
from web.requests import idempotency_of
from witnesses import steps
from witnesses.api import witness_serializers as serializers
from witnesses.api.opening_serializers import ConfirmationSerializer, StoodOutSerializer
from witnesses.operations import credentials, descriptions, drills, opening, picks, viewing

# Made once: binding its fields takes longer than writing a step with them.
_STEP = serializers.StepSerializer()


class WitnessAuthentication(BearerAuthentication):
    def holder(self, token: str) -> tuple[Any, Any] | None:
        act = credentials.witness_act(token, at=timezone.now())
        return (AnonymousUser(), act) if act else None


class WitnessScheme(TokenScheme):
    target_class = WitnessAuthentication  # type: ignore[assignment]
    name = "witnessToken"


class IsWitness(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.auth, Act)


def _step(
    body: type[BaseSerializer] | None, path: str | None = None
) -> Callable[[Callable[..., UUID]], Any]:
    """A POST that answers with the step that follows. The method gets the valid data."""

    def decorate(method: Callable[..., UUID]) -> Any:
        @wraps(method)
        def view(self: "WitnessStepViewSet", request: Request) -> Response:
            act = self.act
            assert act.witness_session
            act.idempotency = idempotency_of(request, act.witness_session)
            with translation.override(act.language):
                method(self, **valid(body, request) if body else {})
            act.idempotency = None
            return self.current_step()

        described = extend_schema(request=body, responses=serializers.StepSerializer)
        return described(action(detail=False, methods=["post"], url_path=path)(view))

    return decorate


class WitnessStepViewSet(viewsets.ViewSet):
    authentication_classes = [WitnessAuthentication]
    permission_classes = [IsWitness]

    @property
    def act(self) -> credentials.WitnessAct:
        assert isinstance(self.request.auth, credentials.WitnessAct)
        return self.request.auth

    @extend_schema(
        request=serializers.AdmissionSerializer, responses={201: serializers.AdmissionSerializer}
    )
    @action(
        detail=False, methods=["post"], authentication_classes=[], permission_classes=[AllowAny]
    )
    def token(self, request: Request) -> Response:
        """Exchange the officer's one-time code for the witness's own bearer token."""
        code = valid(serializers.AdmissionSerializer, request)["code"]
        token = credentials.redeem_code(code, at=timezone.now())
        return Response(serializers.AdmissionSerializer(token).data, 201)

    @extend_schema(responses=serializers.StepSerializer)
    @action(detail=False)
    def step(self, request: Request) -> Response:
        """What to put before the witness now. Asking again gives the same."""
        return self.current_step()

    @extend_schema(responses=serializers.QuestionSerializer(many=True))
    @action(detail=False)
    def questions(self, request: Request) -> Response:
        """Every question of this session's catalogue."""
        found = steps.all_questions(self.act)
        return Response(serializers.QuestionSerializer(found, many=True).data)

    @extend_schema(responses=JPEG)
    @action(detail=False, url_path="images/<uuid:id>")
    def image(self, request: Request, id: UUID) -> HttpResponse:
        """A photo on the open page. In a drill, the session's own id gives the target."""
        return HttpResponse(steps.image(self.act, id), content_type="image/jpeg")

    @_step(None)
    def target(self) -> UUID:
        """Start a drill's ten seconds."""
        return drills.show_target(self.act)

    @_step(serializers.LanguageSerializer)
    def language(self, **data: Any) -> UUID:
        """Change the language, until the instructions are acknowledged."""
        return descriptions.choose_language(self.act, **data)

    @_step(serializers.StatementSerializer)
    def statement(self, **data: Any) -> UUID:
        """The description in the witness's own words, or an addition to it."""
        return descriptions.give_statement(self.act, **data)

    @_step(serializers.AcknowledgementSerializer)
    def instructions(self, **data: Any) -> UUID:
        return descriptions.acknowledge_instructions(self.act, **data)

    @_step(ConfirmationSerializer)
    def confirm(self, **data: Any) -> UUID:
        """Confirm, change or drop what was proposed, and give sex, age, height and marks."""
        return opening.confirm_description(self.act, **data)

    @_step(StoodOutSerializer, "stood-out")
    def stood_out(self, **data: Any) -> UUID:
        """The keys of the step's `parts` that stood out, if any did."""
        return opening.choose_parts(self.act, **data)

    @_step(serializers.AnswersSerializer)
    def answers(self, **data: Any) -> UUID:
        """Give or change any number of answers."""
        return descriptions.give_answers(self.act, **data)

    @_step(None)
    def viewing(self) -> UUID:
        """Lock the answers and open the first page of photos, or end a description alone."""
        return viewing.start_viewing(self.act)

    @_step(serializers.MarksSerializer)
    def similar(self, **data: Any) -> UUID:
        """Save the "Looks similar" ticks of the open page, which stays open."""
        return picks.mark_similar(self.act, **data)

    @_step(serializers.PageAnswerSerializer)
    def page(self, **data: Any) -> UUID:
        """Answer the open page."""
        if "similar" not in data:
            data["similar"] = steps.saved_ticks(self.act)
        return picks.answer_page(self.act, **data)

    @_step(None)
    def resume(self) -> UUID:
        """Go back to the page that was left unanswered, until confidence is stated."""
        return picks.resume_viewing(self.act)

    @_step(serializers.ConfidenceSerializer)
    def confidence(self, **data: Any) -> UUID:
        return picks.state_confidence(self.act, **data)

    def current_step(self) -> Response:
        step = _STEP.to_representation(steps.current_step(self.act))
        images = self.request.build_absolute_uri("../images/")
        for photo in step["photos"]:
            photo["image"] = f"{images}{photo['image']}/"
        return Response(step)
