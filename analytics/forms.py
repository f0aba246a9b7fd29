from uuid import UUID

from accounts.acts import Act
from analytics.operations import nightly
from retrieval.forms import TuningForm


class RunForm(TuningForm):
    title = "Run now"
    explanation = "It measures the features, and may change the selected set and the ranker."
    done = "The run was queued. It appears here once a worker starts it."

    def save(self, act: Act) -> UUID:
        return nightly.request_run(act)
