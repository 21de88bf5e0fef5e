"""Pure checks across the script, the lock files and the facts of takes."""
