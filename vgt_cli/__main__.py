"""Where the `vgt` process starts. Worker processes import this too, so it loads nothing up front."""

import gc
import os


def main() -> None:
    # VGT makes millions of objects and hardly any cycles, so frequent collections only cost time.
    gc.set_threshold(100_000, 20, 20)
    # Nothing here multiplies matrices, and starting BLAS's threads doubles the time to import numpy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from vgt_cli.cli import main as commands

    try:
        commands.main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
