from mugshots.core.scale import Answered, OwnTerm
from staff.operations import catalogue, first_day
from tests.support.world import MARKER


def build(dept):
    act = dept.act("administrator")
    catalogue.change_feature(
        act,
        key="extra",
        expected_version=None,
        points=["a", "b", MARKER, "d", "e"],
        low_phrases=[MARKER],
        high_phrases=["a person with a hat"],
        usual_level=1.5,
        senseless_when=[Answered(feature="hair", levels=(1,))],
        terms=[OwnTerm(value=4, language="en", words=(MARKER,), of=("nose",))],
    )
    first_day.dismiss_checklist(act)
