"""Lee & Whalen's Tables 1 and 2: the target's mean rank among 1,000 photos, by experiment."""

import numpy as np

# Experiments 1 to 4. The climbers and the best random set were fitted on the first three.
SEARCHES = (25, 25, 10, 10)
# With all 90 features.
TABLE_1 = (24.3, 6.5, 3.8, 7.2)
# With the best ten by each method, under the paper's own headings.
TABLE_2_METHODS = {
    "random_mean": "Baseline",
    "model": "Model",
    "hill_climb": "Hill",
    "hybrid": "Hybrid",
    "random_best": "Random",
}
TABLE_2 = (
    (225.0, 53.6, 21.2, 21.2, 86.4),
    (172.7, 7.0, 7.5, 7.5, 52.6),
    (152.9, 22.0, 10.8, 10.8, 54.4),
    (311.0, 70.0, 139.0, 139.0, 225.8),
)
# Over all 70 searches.
PAPER_MEAN = float(np.average(TABLE_1, weights=SEARCHES))
PAPER_MEANS_BY_METHOD: list[float] = np.average(TABLE_2, axis=0, weights=SEARCHES).tolist()
