"""Server-Sent Events. Django checks the request; the event loop then holds it, with no thread."""
