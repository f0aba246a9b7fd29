"""Day first."""

from web.formats.en import formats

DATE_INPUT_FORMATS = ["%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", *formats.DATE_INPUT_FORMATS]
