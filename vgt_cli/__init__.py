"""VGT, a voice pipeline for games. The public Python API is `vgt_cli.bank` and `vgt_cli.runtime`."""

__version__ = "1.0.0"
