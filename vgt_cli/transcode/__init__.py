"""Encoders behind one batch interface, and their cache."""
