"""Pages for the hall. They show a seat's own views, and write only through the API."""
