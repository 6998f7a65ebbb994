"""One file for each command. Each imports Django, or anything else that is slow to load, only as it runs."""
