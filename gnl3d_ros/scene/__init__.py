"""Rooms and their geometry. Nothing here imports torch."""
