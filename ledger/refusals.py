"""Why an operation did nothing. Every message is fit to show to the person who asked."""


class Refusal(Exception):
    code = "refused"

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class Invalid(Refusal):
    code = "invalid"


class Forbidden(Refusal):
    code = "forbidden"


class NotFound(Refusal):
    code = "not_found"


class OutOfSight(NotFound):
    """It does not say why: that a record was sealed or expunged is itself to be kept quiet."""

    def __init__(self) -> None:
        super().__init__("This request has been carried out, but there is no record to show you.")


class Conflict(Refusal):
    """The request is well formed, but the record's state does not allow it."""

    code = "conflict"


class Stale(Conflict):
    code = "stale"

    def __init__(self) -> None:
        super().__init__(
            "This record changed after you opened it, so nothing was saved. "
            "Reload it and try again."
        )


class Repeated(Conflict):
    """A twin of this request, under the same key, got there first."""

    def __init__(self) -> None:
        super().__init__("This was already submitted once, and was not done again.")
