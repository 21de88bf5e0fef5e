"""Plays built events."""
