"""A lecture for slides."""

from typing import Any

from slr_sym.publish.lecture import Lecture


class Deck(Lecture):
    """With `clicks`, a proof in the main text comes a step at a click."""

    def __init__(self, *material: Any, clicks: bool = False, **options: Any) -> None:
        super().__init__(*material, **options)
        self._clicks = clicks
