"""Movement, fog and battles, and how the map is drawn."""
