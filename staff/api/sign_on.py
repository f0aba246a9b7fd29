from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.operations import sign_on
from accounts.roles import Right
from accounts.sign_on import queries
from accounts.sign_on.models import FailedSignIn, SignOnLink
from web.api.base import RecordSerializer, RecordViewSet, Strict, by_id, valid
from web.api.paging import NewestFirst
from web.requests import act_of


class SingleSignOnSerializer(Strict):
    issuer = serializers.CharField(read_only=True, help_text="Empty without single sign-on.")
    accept_second_factor = serializers.BooleanField()


class SingleSignOnView(viewsets.ViewSet):
    """The provider, and whether your department accepts a second factor that it attests."""

    read_right = write_right = Right.MANAGE_DEPARTMENT
    serializer_class = SingleSignOnSerializer

    def show(self, request: Request) -> Response:
        accepted = queries.accepts_provider_factor(act_of(request).department)
        return Response({"issuer": queries.issuer(), "accept_second_factor": accepted})

    def decide(self, request: Request) -> Response:
        accepted = valid(SingleSignOnSerializer, request)["accept_second_factor"]
        sign_on.decide_on_provider_factor(act_of(request), accepted=accepted)
        return self.show(request)


class SignOnLinkSerializer(RecordSerializer):
    expected_version = None  # type: ignore[assignment]

    class Meta:
        model = SignOnLink
        exclude = ("department", "position")


class SignOnLinkViewSet(RecordViewSet):
    """Which of the provider's people opens which account."""

    read_right = write_right = Right.MANAGE_DEPARTMENT
    queryset = SignOnLink.objects.all()
    serializer_class = SignOnLinkSerializer
    filterset_class = by_id(SignOnLink, "user")

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, pk: UUID) -> Response:
        """It ends the user's sign-ins and API tokens."""
        return self.show(sign_on.undo_link(self.act, link=pk))


class FailedSignInSerializer(serializers.ModelSerializer):
    class Meta:
        model = FailedSignIn
        fields = ("at", "user", "reason")


class LatestFirst(NewestFirst):
    ordering = "-id"


class FailedSignInViewSet(mixins.ListModelMixin, viewsets.GenericViewSet):
    """Why sign-ins failed. One with no `user` reached no account."""

    read_right = write_right = Right.MANAGE_DEPARTMENT
    queryset = FailedSignIn.objects.none()
    serializer_class = FailedSignInSerializer
    pagination_class = LatestFirst

    def get_queryset(self) -> QuerySet:
        if getattr(self, "swagger_fake_view", False):
            return super().get_queryset()
        return queries.failed_sign_ins(act_of(self.request).department)
