"""The SQL that an import runs for every batch. `benchmarks.importing` measures it.

During an import the statistics lag far behind the tables, and the planner would answer the ORM's
`IN (…)` by reading a whole table for every batch. A lateral with `OFFSET 0` stays an index probe.
"""
