"""How the user wants spectra classified."""

from dataclasses import dataclass, replace

from asterview.classification.model import model_folders


@dataclass(frozen=True)
class Choices:
    """The model, or None for the one that suits each spectrum, and whether it gets parameters."""

    model: str | None = None
    use_parameters: bool = True

    def over(self, own: "Choices | None") -> "Choices":
        """Return these choices, with the rows' `own` wherever these are the defaults."""
        if own is None:
            return self
        return Choices(self.model or own.model, self.use_parameters and own.use_parameters)

    def available(self) -> "Choices":
        """Return these choices without their model, if that is not on this computer."""
        if self.model and self.model not in model_folders():
            return replace(self, model=None)
        return self
