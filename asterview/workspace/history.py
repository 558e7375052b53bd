"""What a workspace holds at one moment, and the steps that led there."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from asterview.analysis.rotation.phases import Spin
from asterview.workspace.choices import Choices
from asterview.workspace.listing import Listing

MOST_STEPS = 1000
"""How many steps can be undone. Our choice: each removal keeps 8 bytes for every listed row."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    """All that is saved and undone. It never changes, so a job can read it at leisure.

    Attributes
    ----------
    spins
        The periods and epochs that the user gave, by `Entry.spin_key`.
    """

    listing: Listing = field(default_factory=Listing)
    choices: Choices = field(default_factory=Choices)
    spins: Mapping[str, Spin] = field(default_factory=dict)

    def spin_of(self, spin_key: str, given: Spin | None = None) -> Spin:
        """Return a group's period and epoch, under any that are `given`."""
        kept = self.spins.get(spin_key, Spin())
        if given is None:
            return kept
        return Spin(given.period or kept.period, given.epoch or kept.epoch)


@dataclass(frozen=True)
class HistoryStep:
    """One thing that the user did.

    Attributes
    ----------
    name
        A noun that follows "Undo the".
    row_ids
        The rows worth showing when it is undone or redone. The first that is then listed is shown.
    action
        Any object. Consecutive steps that share one, such as the keys of a period, count as one.
    """

    name: str
    before: Snapshot
    after: Snapshot
    row_ids: tuple[int, ...] = ()
    action: object = None


class History:
    """The steps that can be undone and those that can be redone, each with the next one last."""

    def __init__(self) -> None:
        self.done: deque[HistoryStep] = deque(maxlen=MOST_STEPS)
        self.undone: list[HistoryStep] = []

    def record(self, step: HistoryStep) -> None:
        """Note a new step. What was undone can then no longer be redone."""
        if step.action is not None and self.done and self.done[-1].action is step.action:
            step = replace(step, before=self.done.pop().before)
        self.done.append(step)
        self.undone.clear()

    def go_back(self) -> None:
        """Note that the last step has been undone."""
        self.undone.append(self.done.pop())

    def go_forward(self) -> None:
        """Note that the last undone step has been redone."""
        self.done.append(self.undone.pop())
