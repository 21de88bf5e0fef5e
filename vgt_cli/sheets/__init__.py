"""Workbooks and CSV files: reading them to a script, and writing the ones VGT makes."""
