"""Text that a person typed, and that may therefore name someone."""

from typing import Annotated

TYPED = "typed by a person"

# Give this type to each such field of an event. Expungement and redaction find text by it.
TypedText = Annotated[str, TYPED]
