"""The two questions on data that the results of the core lecture each add parts to."""

BY_HAND = "A fit by hand"
READING = "Reading a fit"
