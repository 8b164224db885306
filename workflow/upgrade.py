"""Bring an older params.yaml up to date, without running anything."""

from stages.upgrade import add_missing_sections

if __name__ == "__main__":
    add_missing_sections()
