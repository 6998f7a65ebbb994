"""Formulas and effects: parsed by lark, checked for their kinds, and compiled once into closures."""
