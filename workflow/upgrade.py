"""Bring an older params.yaml up to date, without running anything."""

from tictac.project.upgrade import upgrade_file

if __name__ == "__main__":
    upgrade_file()
