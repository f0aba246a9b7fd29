"""Comparing what a release stored or answered with what this one does."""

MISSING = "(missing)"
PROSE = {"description", "title", "x-spec-enum-id"}


def differences(old, new, path=()):
    """Where `new` does not hold what `old` does, as (path, old, new). New keys are welcome."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from differences(value, new.get(key, MISSING), (*path, key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, (*path, index))
    elif old != new:
        yield path, old, new


def rows_by_key(columns, rows):
    names = columns.replace('"', "").split(", ")
    cells = [row.split("\t") for row in rows.split("\n")[:-1]]
    key = names.index("id") if "id" in names else 0
    return {row[key]: dict(zip(names, row, strict=True)) for row in cells}


def broken_promises(old_schema, new_schema):
    """Where a program written to the old OpenAPI schema would be let down, as paths in it."""

    def compare(old, new, path):
        old, new = _resolved(old, old_schema), _resolved(new, new_schema)
        if isinstance(old, dict) and isinstance(new, dict):
            sent = "responses" not in path
            if sent and _required(new) - _required(old):
                yield (*path, "required")
            if not sent and new.get("nullable") and not old.get("nullable"):
                yield path
            for key in old.keys() - (set() if path[-1] == "properties" else PROSE):
                # A request may ask for less than it did, and an answer may promise more.
                if key not in (("required",) if sent else ("minimum", "maximum", "nullable")):
                    yield from compare(old[key], new.get(key, MISSING), (*path, key))
        elif isinstance(old, list) and isinstance(new, list):
            for item in old:
                if all(any(compare(item, other, path)) for other in new):
                    yield (*path, str(item))
        elif old != new:
            yield path

    return set(compare(old_schema["paths"], new_schema["paths"], ("paths",)))


def _resolved(part, schema):
    if isinstance(part, dict) and "$ref" in part:
        return schema["components"]["schemas"][part["$ref"].rpartition("/")[2]]
    return part


def _required(part):
    """A list of fields, or a flag on one parameter."""
    required = part.get("required") or ()
    return {True} if required is True else set(required)
