"""VGT measured beside its peers. Run `python scripts/dev.py bench --help`."""
