from mugshots.events.photos import Framing
from tests.support.scenarios import CaseScenario
from tests.support.world import MARKER
from witnesses.events.lineup_changes import Cover
from witnesses.operations import lineup_changes, lineups, overrides


def build(dept):
    scenario = CaseScenario(dept)
    act, lineup = scenario.act, scenario.lineup().id
    overrides.request_override(
        act, witness=scenario.witness, kind="unlike", lineup=lineup, reason=MARKER
    )
    lineup_changes.choose_suspect_photo(act, lineup=lineup, framing=Framing(zoom=1.1))
    lineup_changes.change_photos(
        act, lineup=lineup, grey=True, covers=[Cover.at((0.1, 0.1, 0.3, 0.2))]
    )
    second = lineups.build_lineup(act, witness=scenario.described_by(MARKER), like=lineup)
    dept.present(second).acknowledge().answer().finish()
