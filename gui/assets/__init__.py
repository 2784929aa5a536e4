"""The font, the icon, and the web page's template, with that font repacked as WOFF2."""
