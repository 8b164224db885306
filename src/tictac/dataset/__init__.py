"""From positions to labelled pictures: labels, glyphs, rendering and splits."""
