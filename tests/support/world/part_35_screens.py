from witnesses.operations import marks


def build(station):
    sitting = station.sitting().view()
    marks.mark_similar(sitting.act, number=1, similar=[1, 2])
    marks.mark_similar(sitting.act, number=1, similar=[2, 3])
    sitting.answer(similar=[3]).finish()
