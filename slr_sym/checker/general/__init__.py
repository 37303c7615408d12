"""Judging the links that are not about the fitted line: arithmetic, algebra and moments in any symbols."""
