"""The science, in NumPy alone, so that the nightly run and `evaluate` run the same code.

    evidence      what everything here starts from: codings, and searches with a known target
    measures/     the paper's five properties of features, and raters' agreement and bias
    selection/    which features witnesses are asked first
    fitting/      the learned ranker
    promotion     the test that a ranker or a set must pass to take over
    photo_model/  codings predicted from photos
    lineups/      ID rates, d' and ROC curves
    studies/      study folders, which `evaluation` scores
    simulator/    invented faces, raters and witnesses
    paper/        Lee & Whalen's results, and the simulator's beside them

The other modules serve those.
"""
