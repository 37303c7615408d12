"""The links of a document that are about matrices: their context, the evidence, and a table of rules."""
