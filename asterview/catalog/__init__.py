"""Catalogues and surveys: those held on disk, the services online, and searches across both.

`datasets` lists them. `data_import` and `downloads` put a data set's files in its folder, with an
`index` of their `contents`. `names`, `parameters`, `held_classes` and `held_spectra` read the
indexes, and `asteroid_record` joins what they give into one value. `search` answers the user's
`queries` from those, and its `inquiry` asks the `services` for what is missing.
"""
