"""Disputes, rulings and take-backs: how the past is corrected without being erased."""
