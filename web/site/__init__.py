"""An export as a static site, which needs no server and asks nothing of any other."""
