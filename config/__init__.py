import gc

# Every Mugbook process starts here. At Python's default of 700, the collector spends a fifth of
# an import, a replay or a start-up walking objects that are all still alive.
gc.set_threshold(50_000)
