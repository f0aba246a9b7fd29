from accounts.acts import Act
from mugshots.queries import current_catalogue
from mugshots.workbench import hooks
from retrieval import queries, searches


def _reach(act: Act) -> tuple[int, int]:
    found = searches.coverage(searches.Description(current_catalogue(act.department.id), act.today))
    return found.people, found.remaining


hooks.SELECTED.append(queries.selected_features)
hooks.REACH.append(_reach)
