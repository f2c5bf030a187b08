"""Generated rooms and sentences, ReferIt3D, and groups of rooms."""
