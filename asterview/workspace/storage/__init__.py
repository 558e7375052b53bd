"""A workspace on disk: its file, the file's earlier format, and the copy of unsaved work."""
