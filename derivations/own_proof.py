"""A proof of your own, beside the built-in results that it uses.

slr-sym notes own_proof.py -o own_proof.pdf
"""

import slr_sym as slr
from slr_sym.symbols import RSS, derivation, e, intercept, slope, total, x, y

residuals = slr.derive("residual-identities")


@derivation("A shortcut for the residual sum of squares")
def rss_shortcut(page):
    """The residual sum of squares can be found from the column totals, without any residual."""
    (
        page.start(RSS)
        .unfold(RSS)
        .to(total(e * (y - intercept - slope * x)), "write out one factor")
        .split_sums()
        .use(residuals["total"], residuals["against-x"])
        .to(total(y * (y - intercept - slope * x)), "write out the other")
        .split_sums()
        .result()
    )
    page.say(
        "This subtracts large numbers that are nearly equal, so keep many digits of {} and {}.",
        intercept,
        slope,
    )
