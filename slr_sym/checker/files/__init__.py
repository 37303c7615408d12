"""From a lecturer's files to the formulas in them."""
