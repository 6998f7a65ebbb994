"""The actions of every campaign, whatever its ruleset."""
