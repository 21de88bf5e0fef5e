"""soundfile, for files that are about to be deleted."""

import soundfile


class PassingFile(soundfile.SoundFile):  # type: ignore[misc]
    def flush(self) -> None:
        """soundfile waits for the disk on every close, even of a file that it only read."""
