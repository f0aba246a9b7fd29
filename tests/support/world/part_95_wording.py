from witnesses.events.wording import WordingText
from witnesses.operations.wording import publish_wording


def build(dept):
    """It comes last, since the witnesses of other parts acknowledge the usual instructions."""
    act = dept.act("administrator")
    publish_wording(act, text=WordingText(lineup="Take your time.", lineup_in_spanish="Sin prisa."))
