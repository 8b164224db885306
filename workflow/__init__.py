"""What the `make` targets do around DVC. Without make, run each as `python -m workflow.NAME`."""

import stages  # noqa: F401  (for this tree's own src/, and for errors in one line)
