"""Runs stages one after the other without DVC: python forked_stages.py NAME[@KEY]...

Each gets a process of its own, but they share the imports of the libraries, which are most of a short stage's time.
"""

import multiprocessing
import runpy
import sys


def run_stage(name):
    script, _, key = name.partition("@")
    sys.argv[1:] = [key]
    runpy.run_module(f"stages.{script}", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    sys.path.insert(0, ".")
    for library in ("stages", "matplotlib.figure", "numba", "pandas", "scipy.stats", "sklearn.metrics", "timm"):
        __import__(library)
    for name in sys.argv[1:]:
        (stage := multiprocessing.get_context("fork").Process(target=run_stage, args=(name,))).start()
        stage.join()
        if stage.exitcode:
            sys.exit(f"{name} failed")
