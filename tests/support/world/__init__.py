"""A department that holds at least one of every kind of record and event.

The tests of replay, of sentences and of isolation between departments all walk it, and fail when
an event type is missing from it. Its parts are the modules beside this one, in order of name.
"""

from importlib import import_module
from pkgutil import iter_modules

from tests.support.drivers import DepartmentDriver

# In every piece of free text, so that a leak of any of it is easy to find.
MARKER = "Zyzzyva"


def build_world():
    dept = DepartmentDriver(page_size=4)
    for part in sorted(module.name for module in iter_modules(__path__)):
        import_module(f"{__name__}.{part}").build(dept)
    return dept
