"""A line that says what a long run is doing. Only a terminal sees it, and it is gone at the end."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(first: str) -> Iterator[Callable[[str], None]]:
    """Gives a function that shows the next stage."""
    if sys.stderr is None or not sys.stderr.isatty():  # rich alone would heed FORCE_COLOR, even in a pipe
        yield lambda _stage: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(first)) as status:
        yield lambda stage: status.update(Text(stage))
