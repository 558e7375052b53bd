"""The catalogues and surveys that the user holds on disk."""
