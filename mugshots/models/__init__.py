# ruff: noqa: F401
from mugshots.models.catalogue import Catalogue, Feature
from mugshots.models.codings import Claim, Coding, Coverage, DepthTally, Rater
from mugshots.models.imports import Import, SavedMapping
from mugshots.models.orders import Order, Tombstone
from mugshots.models.photos import Photo
from mugshots.models.records import Booking, Duplicate, FormerKey, Offender, Sealable, Sex
from mugshots.models.search import SearchEntry, SearchWord
