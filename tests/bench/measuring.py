"""Takes samples from several contestants in turn, so that all meet the same state of the machine."""

import statistics
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from .channel import STEP_LIMIT, Failed

# Lets the last contestant's browser finish painting before the next is timed.
PAUSE = 0.05


@dataclass
class Cell:
    """One contestant's samples of one kind of work, in milliseconds."""

    repeats: int
    seconds: float
    samples: list[float] = field(default_factory=list)
    misses: int = 0
    wrong: bool = False
    failure: str | None = None

    def turns(self) -> Iterator[int]:
        """Counts from 1, through a warm-up and the repeats, or until the cell's time is used up."""
        for turn in range(1, self.repeats + 2):
            if sum(self.samples) > self.seconds * 1000:
                return
            yield turn

    def time(self, step: Callable[..., str], *args: object, shows: str = "") -> None:
        """Times one step. It is a miss if its observation lacks `shows`."""
        start = time.perf_counter()
        observation = step(*args)
        self.samples.append((time.perf_counter() - start) * 1000)
        self.misses += shows not in observation

    def confirm(self, seen: object, expected: object) -> None:
        if seen != expected:
            self.wrong = True
            print(f"  The page saw {seen!s:.200} instead of {expected!s:.200}", file=sys.stderr)

    @property
    def median(self) -> float | None:
        """Without the warm-up, unless there was time for nothing else."""
        return statistics.median(self.samples[1:] or self.samples) if self.samples and not self.failure else None


NewCell = Callable[[], Cell]

# Yields after each sample.
Work = Iterator[None]


def interleave(work: Mapping[str, tuple[Cell, Work]], pause: float = PAUSE) -> None:
    waiting = dict(work)
    while waiting:
        for name, (cell, steps) in list(waiting.items()):
            try:
                next(steps)
                time.sleep(pause)
                continue
            except StopIteration:
                pass
            except TimeoutError:
                cell.failure = f"over {STEP_LIMIT} s"
            except (Failed, BrokenPipeError) as error:
                cell.failure = "fails"
                print(f"  {name}: {error!s:.300}", file=sys.stderr)
            del waiting[name]
