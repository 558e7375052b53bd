"""Words that observers put in file names and headers, and that name no asteroid there."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


UNITS = _words(
    """
    s sec secs min mins h hr hrs d nm um mum micron microns aa ang angstrom angstroms cm mm k kelvin
    deg degrees lines lpmm gr grating grism px pix pixel pixels pct percent x
    band bands channel channels color colors colour colours filter filters point points pts
    """
)
"""After a number, these make it a quantity, as in `300s` and `24filter`."""

COUNTED = _words(
    """
    target targets object objects obj source sample samples test tests example demo file input
    output out frame exp exposure image img scan run night obs observation trial science sci
    unknown unnamed none untitled name new old tmp temp copy backup part set batch group row rows
    asteroids spectra slit fiber fibre order ap aperture extraction
    jan feb mar apr may jun jul aug sep sept oct nov dec
    """
)
"""Things that are numbered in turn, so that the number beside them is no asteroid's."""

RANGES = _words("vis visible opt optical nir ir visnir vnir visir infrared uv nuv swir")
"""Parts of the spectrum, which surveys put after an asteroid's number."""

DESCRIBING = RANGES | _words(
    """
    asteroid ast minor planet neo nea spec spectrum spectral sp refl reflectance reflectivity ref
    rel relative flux data dat table raw red blue reduced final avg average mean median comb
    combined merged joined spliced stitched norm normalized normalised scaled smooth smoothed
    binned bin corr corrected cal calibrated clean cleaned trimmed full all fit spfit ex my the of
    txt csv tsv tab fits xlsx ascii gz ccd ut utc
    smass smassir mithneos mit manos primass ecas scas akari gaia dr pds sdss classy
    irtf spex prism sxd lxd moris ldt dct deveny nihts gmos gnirs gemini keck lris nires vlt fors
    xshooter xsh ntt efosc emmi sofi tng dolores nics gtc osiris emir wht acam liris int ids not
    alfosc soar goodman lco floyds magellan fire mage palomar dbsp lbt mods salt subaru sprat lt
    jwst nirspec hst spitzer iras eso esa nasa mpc lowell paranal lapalma lasilla maunakea
    bus binzel demeo marsset tholen lazzaro vilas sawyer fornasier moskovitz reddy hardersen
    sanchez gaffey cloutis burbine popescu polishook zellner mahlke
    """
)
"""What was measured, how, where and by whom. Several of these are also asteroids' names."""

STARS = _words(
    """
    star stars sun solar analog analogs analogue analogues standard std hd hip hr bs sa sao bd feige
    landolt hyades cyg vega
    """
)
"""With one of these, the spectrum may be that of the asteroid's comparison star."""

OTHER_THINGS = _words(
    """
    arc bias dark flat lamp sky telluric extinction template model family type types class like vs
    meteorite chondrite relab lab powder murchison allende chelyabinsk orgueil acapulco pribram
    """
)
"""With one of these, a name says what the spectrum is like, and not whose it is."""

ALL = UNITS | COUNTED | DESCRIBING | STARS | OTHER_THINGS
