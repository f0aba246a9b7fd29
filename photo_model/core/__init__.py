"""Codings predicted from embeddings of photos. docs/photo-model.md gives the method."""
