"""Settings, paths, lock files and resource IDs."""
