"""From a seat's action to events, and from the state to what a seat is shown."""
