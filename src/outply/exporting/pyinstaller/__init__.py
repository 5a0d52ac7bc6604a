"""PyInstaller finds this folder by an entry point, and reads its hook."""

from pathlib import Path


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]
