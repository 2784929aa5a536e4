"""Export of pictures, animations, web pages, tables and scripts."""
