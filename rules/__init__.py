"""Pure Python. Directly in here are the kit that a ruleset is written with, and the games."""
