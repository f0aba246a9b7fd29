"""Time a witness's steps, the desk, lineups and packs, and count their SQL statements.

    python -m benchmarks.casework [--people 1000 20000] [--sql STEP]

Requests go through Django's whole stack in this process, and ranking runs in it too. CPU time
and its ratio to the baseline are this process's, without PostgreSQL's.
"""

import argparse

from benchmarks.harness import installation

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--people", type=int, nargs="+", default=[1000, 20_000])
    parser.add_argument("--sql", default="", help="print the statements of steps with this word")
    arguments = parser.parse_args()
    with installation() as servers:
        from benchmarks.casework_steps import survey

        survey(servers, sorted(arguments.people), arguments.sql)
