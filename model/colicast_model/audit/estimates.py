"""What an audit is given: a model's estimates, beside what happened."""

from dataclasses import dataclass

from colicast_data.arrays import Floats, Integers, Mask


@dataclass(frozen=True)
class Estimates:
    """Each array has an entry for each case."""

    survival: Floats
    lived: Floats
    """1 or 0."""
    horses: Integers
    """The cases of one horse share a number."""
    lesion_estimate: Floats | None
    """None if the model does not estimate it."""
    lesion: Floats
    """1 for a surgical lesion, 0 for none, and NaN where it was not recorded."""

    def __len__(self) -> int:
        return len(self.lived)

    def __getitem__(self, rows: Mask | Integers | slice) -> "Estimates":
        return Estimates(
            self.survival[rows],
            self.lived[rows],
            self.horses[rows],
            None if self.lesion_estimate is None else self.lesion_estimate[rows],
            self.lesion[rows],
        )
