"""Runs any ruleset. It imports the kit, no game imports it, and none of its names is public."""
