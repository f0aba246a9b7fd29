"""The photo model's advice to the workbench."""

from mugshots.predictions.queries import due_a_second_look, most_instructive
from mugshots.workbench import hooks

hooks.FIRST.append(most_instructive)
hooks.SECOND_LOOK.append(due_a_second_look)
