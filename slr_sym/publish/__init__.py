"""Lecture notes, slides and problem sheets: one document structure, written in every format."""

from slr_sym.publish.sample import Sample as Sample
from slr_sym.publish.writing import notes as notes
