"""Lecture notes, slides and problem sheets: choosing what goes in, and writing the files safely."""

from slr_sym.publish.writing import notes as notes
from slr_sym.worked.sample import Sample as Sample
