from analytics.events import RunStarted
from analytics.operations.nightly import run_nightly
from retrieval import operations as ranking
from retrieval.core.model import Model
from retrieval.queries import set_in_force
from tests.support.drivers import INCIDENT, KEYS
from tests.support.world import MARKER


def build(dept):
    act = dept.act("analyst")
    act.create(RunStarted(night=INCIDENT))
    run_nightly(act)
    earlier = set_in_force(dept.department.id)
    ranking.constrain_features(act, pinned=["lips"], excluded=["nose"])
    ranking.restore_set(act, feature_set=earlier.id, reason=MARKER, conflicts="adapt")
    evidence = {"challenger_mean_rank": 1, "holder_mean_rank": 2, "targets": 50, "basis": {}}
    ranking.promote_model(act, model=Model.matches(len(KEYS)), reason=MARKER, evidence=evidence)
    ranking.release_holds(act)
