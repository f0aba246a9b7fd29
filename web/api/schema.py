from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter

from web.requests import KEY_HEADER


class Schema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        key = OpenApiParameter(
            KEY_HEADER,
            location=OpenApiParameter.HEADER,
            description="Any unique text. Repeating a request under one key does it once.",
        )
        return [] if self.method == "GET" else [key]
