"""What a formula's kernel and its caller agree on: the order of the work, and the table of arguments."""

from typing import Any, NamedTuple

from slr_sym.numeric.formulas.steps import Op, Recipe

EVERY_PASS = -1


class Job(NamedTuple):
    """The first words of a kernel's table. Strides are in bytes.

    Then come three words for each column: its address, and its strides from row to row and from sample to
    sample. The kernel's `constants` are three floats each. Its `out` gets whole vectors: 1 for each sample
    that is settled, and then the three parts of each result that is a single number.
    """

    length: Any
    rows: Any
    """How many rows the columns hold, from the position `start`."""
    limit: Any = 0
    """The size from which a value may have been rounded, or 0 if none was."""
    output: Any = 0
    """The address of the results for each row, which need room for whole vectors."""
    output_apart: Any = 0
    output_down: Any = 8
    start: Any = 0
    samples: Any = 0
    """0 for a single sample, whose rows fill the lanes."""
    constant_stride: Any = 0
    only: Any = EVERY_PASS
    """The one pass that reads the rows. The earlier ones' `totals` must be complete."""
    totals: Any = 0
    """The address of the running totals of all `shares`, or 0 to start afresh."""
    share: Any = 0
    shares: Any = 1


class Stage(NamedTuple):
    """Steps on single numbers, and then a pass over the rows. Each is a list of places."""

    between: list[int]
    reading: list[int]
    totals: list[int]
    first_slot: int
    """Among the running totals, where a slot for the pass's doubts comes before one for each total."""


class Schedule:
    """A recipe's steps, each at the first stage that can do it."""

    def __init__(self, recipe: Recipe) -> None:
        steps, needed = recipe.steps, recipe.needed()
        begins, ready = {}, dict[int, int]()
        for at in needed:
            begins[at] = max((ready[k] for k in steps[at].operands), default=0)
            ready[at] = begins[at] + recipe.reads_rows(at)
        self.passes = max([1, *ready.values()])  # one at least, to look for bad values
        self.stages: list[Stage] = []
        slots = 0
        for number in range(self.passes + 1):
            due = [at for at in needed if begins[at] == number and not steps[at].varies]
            reading = list(filter(recipe.reads_rows, due))
            totals = [at for at in reading if steps[at].op is Op.TOTAL]
            self.stages.append(Stage([at for at in due if at not in reading], reading, totals, slots))
            slots += 1 + len(totals)
        self.vectors = 3 * slots
        """In a share of the running totals. The last slot is spare, so a vector can be read from any lane."""
        distinct = list(dict.fromkeys(recipe.results))
        self.columns = list(
            filter(recipe.reads_rows, (at for at in distinct if steps[at].op is not Op.TOTAL))
        )
        """The results with a value in each row."""
        self.numbers = [at for at in distinct if at not in self.columns]
        self.reads_entries = any(steps[at].op is Op.ENTRY for at in needed)
