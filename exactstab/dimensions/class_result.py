"""What every result about a class says about the steps that the kernel has not checked."""

from typing import Any

from exactstab.kernel.classes.theorems import ClassCertificate, UncheckedTheorem
from exactstab.results import Result


class ClassResult[Kind: ClassCertificate](Result[Kind]):
    @property
    def theorems(self) -> tuple[UncheckedTheorem, ...]:
        """The theorems behind the result that no machine checked, with `name`, `origin` and `reference`."""
        return self.certificate.theorems

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The names of `theorems`."""
        return self.certificate.rests_on

    @property
    def not_replayed(self) -> tuple[str, ...]:
        """The searches behind the result that the kernel has not redone. `verify(result)` redoes them."""
        return self.verdict.not_replayed

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"not_replayed": [*self.not_replayed]}
