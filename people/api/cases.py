from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from people.profile import profile_of
from web.requests import act_of, case_named
from witnesses.api.link_serializers import InvolvementSerializer
from witnesses.queries.involvement import involvements


class PersonCasesViewSet(viewsets.ViewSet):
    read_right = write_right = Right.WORK_CASES
    lookup_value_converter = "uuid"

    @extend_schema(responses=InvolvementSerializer(many=True))
    @action(detail=True)
    def cases(self, request: Request, pk: UUID) -> Response:
        """The cases in which they were a suspect or were picked. A pick is only a lead."""
        act = act_of(request)
        person = profile_of(act, pk).person.id
        log_access(act, what=Access.What.READ, subject=person, case=case_named(request))
        found = involvements(act, [person]).get(person, [])
        return Response(InvolvementSerializer(found, many=True).data)
