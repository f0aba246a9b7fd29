"""Codings predicted from photos: the image models, and the record of what they said."""
