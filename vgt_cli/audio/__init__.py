"""WAV chunks, measuring and conditioning."""
