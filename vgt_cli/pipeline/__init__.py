"""Import, validate, build and package: the only layer that decides what is written."""
