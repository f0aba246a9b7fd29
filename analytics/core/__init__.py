"""The science, in NumPy alone, so that the nightly run and `evaluate` run the same code.

    evidence      what everything here starts from: codings, and searches with a known target
    measures/     the paper's five properties of features, and raters' agreement and bias
    selection/    which features witnesses are asked first
    fitting/      the learned ranker
    promotion     the test that a ranker or a set must pass to take over
    lineups/      ID rates, d' and ROC curves
    studies/      study folders, read and written
    simulator/    invented faces, raters and witnesses

The other modules serve those.
"""
