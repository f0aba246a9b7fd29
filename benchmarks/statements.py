"""How much of a set of labelled statements the reader finds, and how much it gets wrong.

    python -m benchmarks.statements [--errors]

Prints JSON. The 200 statements in statements.jsonl are model-written and model-labelled. A label
is the lowest and highest acceptable value, and an `optional` answer is neither owed nor wrong.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

from witnesses.core.statements.proposals import summary
from witnesses.core.statements.reader import read_statement
from witnesses.core.statements.vocabulary import Vocabulary, default_terms

FACTS = ("sex", "age", "height_cm")
# In years or centimetres: how much wider than its label a right range may be.
SLACK = 5


def is_right(proposed: Any, label: Any) -> bool:
    if proposed is None or label is None or isinstance(label, str):
        return proposed is not None and proposed == label
    low, high = (proposed, proposed) if isinstance(proposed, int) else proposed
    return low <= label[1] and label[0] <= high and high - low <= label[1] - label[0] + SLACK


def main() -> None:
    vocabulary, counts = Vocabulary(default_terms()), Counter[str]()
    lines = Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
    start = time.process_time()
    for case in map(json.loads, lines):
        found = summary(read_statement(case["text"], vocabulary))
        proposed = found["answers"] | {fact: found[fact] for fact in FACTS if found[fact]}
        owed = case["answers"] | {fact: case[fact] for fact in FACTS if case.get(fact)}
        allowed = case.get("optional", {}) | owed
        missed = [key for key in owed if not is_right(proposed.get(key), owed[key])]
        wrong = {key: v for key, v in proposed.items() if not is_right(v, allowed.get(key))}
        counts.update(
            stated=len(owed), missed=len(missed), proposed=len(proposed), wrong=len(wrong)
        )
        if "--errors" in sys.argv and (missed or wrong):
            print(case["text"], f"\n  missed {missed}, wrong {wrong}", file=sys.stderr)
    figures = {
        "statements": len(lines),
        **counts,
        "share_found": round(1 - counts["missed"] / counts["stated"], 3),
        "share_wrong": round(counts["wrong"] / counts["proposed"], 3),
        "cpu_ms_a_statement": round(1000 * (time.process_time() - start) / len(lines), 1),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
