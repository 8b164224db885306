"""Score one of the networks under `own`. DVC cannot loop over them and ours in one stage."""

import sys

from stages.support.guards import running_stage
from stages.test import main

if __name__ == "__main__":
    main(running_stage().partition("@")[2] or sys.argv[1])
