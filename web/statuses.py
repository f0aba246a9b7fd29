from ledger.refusals import Conflict, Forbidden, NotFound, Refusal

_STATUSES = {Forbidden: 403, NotFound: 404, Conflict: 409}


def status_of(refusal: Refusal) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(refusal, kind)), 400)
