from mugshots.workbench import hooks
from retrieval import queries

hooks.SELECTED.append(queries.selected_features)
hooks.SEARCHABLE.append(queries.searchable)
