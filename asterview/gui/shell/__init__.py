"""The main window, with its list, menus and toolbar."""
