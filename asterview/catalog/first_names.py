"""The names of the first hundred asteroids.

Running numbers lie in this range, so `5_basalt.txt` must be told from `5_astraea.txt` even where no
table is held.
"""

_IN_ORDER = """
    Ceres Pallas Juno Vesta Astraea Hebe Iris Flora Metis Hygiea
    Parthenope Victoria Egeria Irene Eunomia Psyche Thetis Melpomene Fortuna Massalia
    Lutetia Kalliope Thalia Themis Phocaea Proserpina Euterpe Bellona Amphitrite Urania
    Euphrosyne Pomona Polyhymnia Circe Leukothea Atalante Fides Leda Laetitia Harmonia
    Daphne Isis Ariadne Nysa Eugenia Hestia Aglaja Doris Pales Virginia
    Nemausa Europa Kalypso Alexandra Pandora Melete Mnemosyne Concordia Elpis Echo
    Danae Erato Ausonia Angelina Cybele Maja Asia Leto Hesperia Panopaea
    Niobe Feronia Klytia Galatea Eurydike Freia Frigga Diana Eurynome Sappho
    Terpsichore Alkmene Beatrix Klio Io Semele Sylvia Thisbe Julia Antiope
    Aegina Undina Minerva Aurora Arethusa Aegle Klotho Ianthe Dike Hekate
"""

FIRST_NAMES = dict(enumerate(_IN_ORDER.split(), 1))
FIRST_NUMBERS = {name.lower(): number for number, name in FIRST_NAMES.items()}
