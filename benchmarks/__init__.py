"""Figures that anyone can reproduce: `make bench`."""
