"""What deliberately reads otherwise than it did under 59fa59f. Anything else is a fault.

Each belongs in CHANGELOG.md too.
"""

import re

from tests.releases.comparing import MISSING

# (table, column, then, now): how many rows of the fixture change so.
ROWS = {
    # A witness who could not say rejected no one.
    ("witnesses_lineup", "outcome", "rejection", "cannot_say"): 3,
    ("analytics_lineupfact", "choice", "rejection", "cannot_say"): 3,
    # One who stopped without answering did not say that they could not say.
    ("witnesses_witnesssession", "outcome", "cannot_say", "unanswered"): 4,
    # Only "None of these" is a miss or a correct rejection.
    ("analytics_viewingfact", "outcome", "miss", "undecided"): 2,
    ("analytics_viewingfact", "outcome", "correct_rejection", "undecided"): 5,
    # A sequential printout ends at its pick, here the second photo of six.
    ("witnesses_witnesssession", "photos_seen", "6", "2"): 1,
    ("witnesses_showing", "the row", "kept", MISSING): 4,
}

# A backup leaves these out, so that access which was revoked after it stays revoked.
NOT_BACKED_UP = {
    *("accounts_apitoken", "accounts_guesses", "witnesses_credential", "django_session"),
    *("mugshots_embedding", "mugshots_photowork"),
}
# Django's own bookkeeping, which a restore writes afresh.
REBUILT = {"django_migrations", "django_content_type", "auth_permission"}

# A printed lineup's page has the time written on its form, or none.
NOW_NULLABLE = {"shown_at"}


def reason_for(release, path, old, new):
    """Why the API's answer differs at this path, or None if it must not."""
    _, address, *keys = path
    field, record = keys[-1] if keys else None, release.answer_at(path[:-1])
    if address.endswith("/history/"):
        return _in_history(release, address, field, old, new)
    if field == "outcome" and (old, new) == ("rejection", "cannot_say"):
        return "A witness who could not say rejected no one."
    if field == "outcome" and (old, new) == ("cannot_say", "unanswered"):
        return "Stopping without an answer is an outcome of its own."
    if field in ("version", "photos_seen") and new == 0:
        is_open = record["kind"] == "lineup" and not record["closed_at"]
        return "An open lineup does not show how far the witness is." if is_open else None
    if (field, old, new) == ("photos_seen", 6, 2) or (field == "showings" and new == old[:2]):
        is_that = release.sessions_of("paper lineup, sequential") & {
            record.get("id"),
            *_ids(address),
        }
        return "A sequential printout ends at its pick." if is_that else None
    if field in ("shown_at", "answered_at") and new is None:
        printed = release.sessions_of("paper lineup") & set(_ids(address))
        return "Printing and typing in are not when the witness looked." if printed else None
    if field == "witnesses" and address.endswith("/leads/"):
        picks = {each["session"] for each in record["showings"] if each["verdict"] == "picked"}
        return "A lead counts picks only." if new == len(picks) else None
    if field == "version" and address.startswith("departments/") and new == old + 2:
        return "A restore and its reopening are recorded."
    if "fairness" in keys:
        lineup = release.answer_at(path[: path.index("fairness")])
        return None if lineup["session"] else "A lineup that is still a draft is judged afresh."
    if field == "targets" and old == 0 < new < 50:
        return "A feature set gives its true count of targets, also below 50."
    return None


def _in_history(release, address, field, old, new):
    typed = set(re.findall("“.*?”", str(old))) - {"“Left unanswered”"}
    if field == "sentence" and all(words in new for words in typed):
        return "Sentences name their people and values, and still quote what was typed."
    if field == "who" and old == "The witness":
        return "Witnesses are named."
    if field is None:
        then, now = ({line["position"] for line in lines} for lines in (old, new))
        if then < now and address.startswith(("users/", "departments/")):
            return "Signing in and restoring are recorded."
        viewing = (
            release.named[f"open {name}"] for name in ("revising", "drill", "drill, confidence")
        )
        hidden = {line["position"] for id in viewing for line in release.history_of(id)}
        if now < then and then - now <= hidden:
            return "Staff see nothing of a session from its first photo until its end."
    return None


def comparable(address, old, new):
    """A past explanation's facts stay, and so do its figures unless it says that they cannot.

    It says so for a search by a learned model of 59fa59f, whose removed allowances it leaves out.
    """
    if "/why/" not in address or all(reason["exact"] for reason in new):
        return old, new
    return [
        {each["feature"]: {**each, "expected": None, "advantage": None} for each in reasons}
        for reasons in (old, new)
    ]


def _ids(address):
    return address.split("/")[1:2]
