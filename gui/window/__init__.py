"""The window around the panels: bars, drawers, dialogs, commands and menus."""
