"""The writers: one document in, the text of one format out."""
