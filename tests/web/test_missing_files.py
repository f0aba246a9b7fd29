from unittest.mock import patch

from django.core.files.storage import default_storage

from tests.support.addresses import attempt, body
from tests.support.live_routes import live_routes


def test_every_address_still_opens_when_all_photo_files_are_missing(world):
    client = world.browser("everything")
    addresses, broken = live_routes(world).values(), {}
    with patch.object(default_storage, "open", side_effect=FileNotFoundError) as opened:
        for address in addresses:
            before, response = opened.call_count, attempt(client, "get", address)
            body(response)
            if opened.call_count > before and response.status_code != 200:
                broken[address] = response.status_code
    assert opened.call_count > 10
    assert broken == {}
