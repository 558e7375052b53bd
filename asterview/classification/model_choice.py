"""Which model a spectrum gets: the one in use for the kind whose card claims the spectrum."""

from collections.abc import Sequence
from functools import cache, cached_property

from asterview.classification.card import Card
from asterview.classification.model import load_model, model_folders, shipped_names
from asterview.classification.specification import Accepts
from asterview.settings import load_settings
from asterview.spectra.gaia import release_of
from asterview.spectra.spectrum import Spectrum


class ModelChoice:
    """The models that are in use now, ready to be asked about many spectra."""

    def __init__(self) -> None:
        self._in_use = models_in_use()
        self._own_names = own_kinds_in_use().values()

    def name_for(self, spectrum: Spectrum) -> str:
        """Return the name of the model for a spectrum."""
        return self._in_use[_kind_for(spectrum, self._cards)]

    @cached_property
    def _cards(self) -> list[Card]:
        """A user's model of a kind of its own was chosen on purpose, so it is asked first."""
        own_cards = [load_model(name).card for name in self._own_names]
        return [*_narrowest_first(own_cards), *_shipped_cards()]


def models_in_use() -> dict[str, str]:
    """Return the name of the model in use for each kind."""
    chosen = load_settings().models
    return {kind: chosen.get(kind, kind) for kind in shipped_names()} | own_kinds_in_use()


def own_kinds_in_use() -> dict[str, str]:
    """Return the names, by kind, of the user's models in use whose kinds no shipped model has.

    A model whose folder has been removed is left out, as nothing says which spectra were its own.
    """
    shipped = shipped_names()
    return {
        kind: name
        for kind, name in load_settings().models.items()
        if kind not in shipped and name in model_folders()
    }


def suitable_kind(spectrum: Spectrum) -> str:
    """Return the kind, and so the name, of the shipped model for a spectrum."""
    return _kind_for(spectrum, _shipped_cards())


def warm_up() -> None:
    """Load the models in use ahead of the first spectrum."""
    for name in models_in_use().values():
        load_model(name).check()


@cache
def _shipped_cards() -> list[Card]:
    return _narrowest_first([load_model(name).card for name in shipped_names()])


def _narrowest_first(cards: Sequence[Card]) -> list[Card]:
    """A model that takes any range gets only what the others leave."""
    return sorted(cards, key=lambda card: not card.specification.accepts.reaches)


def _kind_for(spectrum: Spectrum, cards: Sequence[Card]) -> str:
    """The first model that claims the spectrum and knows its release.

    If none knows the release, the last that claims it takes it, with a doubt.
    """
    kind = cards[-1].kind
    for card in cards:
        accepts = card.specification.accepts
        if accepts.instrument == spectrum.instrument and _is_in_reach(spectrum, accepts):
            kind = card.kind
            if not accepts.release or accepts.release == release_of(spectrum):
                break
    return kind


def _is_in_reach(spectrum: Spectrum, accepts: Accepts) -> bool:
    if not accepts.reaches:
        return True
    used = spectrum.wavelength[~spectrum.mask]
    if not len(used):
        return False
    return any(
        used[0] >= reach.starts_from and used[-1] >= reach.ends_from for reach in accepts.reaches
    )
