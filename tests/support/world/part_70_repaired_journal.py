from mugshots import journal
from orders.operations.journal import repair


def build(dept):
    with journal.path_of(dept.department.id).open("ab") as file:
        file.write(b"spoilt\n")
    repair(dept.system)
