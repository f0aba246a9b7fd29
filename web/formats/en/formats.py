"""For a department whose date order is not known."""

from accounts.customs import DATE_FORMATS

DATE_FORMAT = SHORT_DATE_FORMAT = DATE_FORMATS[""]
DATETIME_FORMAT, SHORT_DATETIME_FORMAT = f"{DATE_FORMAT}, H:i:s", f"{DATE_FORMAT}, H:i"
TIME_FORMAT = "H:i"
DATE_INPUT_FORMATS = ["%Y-%m-%d", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"]
