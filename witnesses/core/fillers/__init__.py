"""Choosing a lineup's fillers and judging the result. docs/fillers.md gives the method.

N is the number of people compared, with the suspect first, and F the number of features.
"""
