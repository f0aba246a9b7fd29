"""Month first."""

from accounts.customs import DATE_FORMATS
from web.formats.en import formats

DATE_FORMAT = SHORT_DATE_FORMAT = DATE_FORMATS["mdy"]
DATETIME_FORMAT, SHORT_DATETIME_FORMAT = f"{DATE_FORMAT}, H:i:s", f"{DATE_FORMAT}, H:i"
DATE_INPUT_FORMATS = ["%m/%d/%Y", "%m-%d-%Y", *formats.DATE_INPUT_FORMATS]
