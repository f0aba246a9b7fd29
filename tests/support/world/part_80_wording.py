from witnesses.events.wording import WordingText
from witnesses.operations.wording import publish_wording


def build(dept):
    act = dept.act("administrator")
    publish_wording(act, text=WordingText(lineup="Take your time.", lineup_in_spanish="Sin prisa."))
