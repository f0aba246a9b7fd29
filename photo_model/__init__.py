"""Predicting codings from photos: the image model, its fitting and its worker."""
