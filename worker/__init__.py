"""Celery: beat sweeps every second, and a worker rings each bell that is due."""
