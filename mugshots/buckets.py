"""Photos in an S3 bucket. Only an installation that names a bucket imports this."""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import md5
from typing import Any

from botocore.config import Config
from botocore.exceptions import ClientError
from django.core.files.base import ContentFile
from storages.backends.s3 import S3Storage

CLIENT = Config(
    # By default boto3 sends a checksum after the body. Some stores refuse it, and some keep it.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
    connect_timeout=5,
    read_timeout=20,
    retries={"mode": "standard"},
)


class Bucket(S3Storage):
    """What is deleted is gone, even if the bucket keeps versions."""

    client_config = CLIENT

    @property
    def client(self) -> Any:
        return self.connection.meta.client

    def _open(self, name: str, mode: str = "rb") -> ContentFile:
        """The parent class would report a missing bucket as a missing file."""
        try:
            found = self.client.get_object(Bucket=self.bucket_name, Key=name)
        except self.client.exceptions.NoSuchKey:
            raise FileNotFoundError(name) from None
        return ContentFile(found["Body"].read(), name)

    def _save(self, name: str, content: Any) -> str:
        body = b"".join(content.chunks())
        # The one checksum that every store knows. It refuses a body that arrives changed.
        checksum = b64encode(md5(body, usedforsecurity=False).digest()).decode()
        self.client.put_object(Bucket=self.bucket_name, Key=name, Body=body, ContentMD5=checksum)
        return name

    def delete(self, name: str) -> None:
        where = {"Bucket": self.bucket_name, "Key": name}
        # A bucket with versions only hides the file behind a marker.
        if self.client.delete_object(**where).get("DeleteMarker"):
            for version in [each for each in self._versions(name) if each["Key"] == name]:
                self.client.delete_object(**where, VersionId=version["VersionId"])

    def hidden(self, folder: str) -> set[str]:
        """Files that a delete marker hides, as one does after a deletion that was cut short."""
        try:
            versions = self._versions(f"{folder}/")
            return {each["Key"] for each in versions if each["IsLatest"] and "Size" not in each}
        except ClientError as error:
            # Many stores have no versions, and a key to a bucket without them need not list any.
            if error.response["Error"]["Code"] in ("NotImplemented", "AccessDenied"):
                return set()
            raise

    def _versions(self, prefix: str) -> Iterator[dict[str, Any]]:
        pages = self.client.get_paginator("list_object_versions")
        for page in pages.paginate(Bucket=self.bucket_name, Prefix=prefix):
            # Markers last, so that a deletion that is cut short never brings a file back.
            yield from (*page.get("Versions", ()), *page.get("DeleteMarkers", ()))
