"""Write the report from the results that are current, without training anything. It names the parts that it lacks."""

import subprocess
import sys

from stages import evaluate, files, report
from stages.support.networks import tested_networks
from tictac.core.emptied import is_gone
from workflow.dvc_command import DVC, environment


def main() -> None:
    status = subprocess.call([*DVC, "repro", "--quiet", "fingerprint"], env=environment())  # it empties what is stale
    if status:
        sys.exit(status)
    if is_gone(files.REPORT):
        if is_gone(files.ACCURACY) and tested_networks():
            evaluate.main()
        report.main()
    print(f"The report is {files.REPORT.as_posix()}.")


if __name__ == "__main__":
    main()
