"""Catalogues and surveys: those held on disk, the services online, and searches across both.

`datasets` lists them. `importing` and `downloading` put a data set's files in its folder, with an
`index` of their `contents`, unless they show `truncation`. A download goes on from any
`partial_downloads`. `names`, `parameters` and `records` read the indexes. `search` answers the
user's `queries` from those, and asks the `services` for what is missing.
"""
