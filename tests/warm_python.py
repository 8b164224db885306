"""A stand-in for `python` that has the libraries imported already, which is most of a short stage's time.

`serve SOCKET` imports them. `ask SOCKET ARGUMENTS...` has a fork of that server run a module or a script, with the
asker's folder, environment and streams. None of our own code is imported beforehand.
"""

import atexit
import gc
import json
import os
import runpy
import select
import signal
import socket
import sys
import threading
from copy import deepcopy
from functools import cache, partial
from pathlib import Path

LIBRARIES = (
    *("dvc.cli.parser", "dvc.repo.experiments", "dvc.repo.index", "dvc.repo.reproduce", "dvc.utils.hydra"),
    *("dvc_data.hashfile.build", "matplotlib.figure", "pandas.io.formats.csvs", "pydantic.main", "tabulate"),
    *("numba", "pandas", "pydantic", "scipy.stats", "sklearn.metrics", "timm", "torch._dynamo"),
)


def ask(address, *arguments):
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(address)
        socket.send_fds(server, [b"."], [0, 1, 2])
        server.sendall(json.dumps([arguments, str(Path.cwd()), dict(os.environ)]).encode() + b"\n")
        sys.exit(int(server.recv(10)))


def serve(address):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address)
        listener.listen()
        print("listening", flush=True)
        for library in LIBRARIES:
            __import__(library)
        _parse_each_text_once()
        gc.freeze()  # or each fork's collector would touch, and so copy, all that memory
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while True:
            asker, _ = listener.accept()
            if not os.fork():
                break
            asker.close()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    streams = socket.recv_fds(asker, 1, 3)[1]
    arguments, folder, environment = json.loads(asker.makefile().readline())
    if child := os.fork():
        _watch(child, asker)

    os.setsid()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[1:1] = filter(None, [environment.get("PYTHONPATH")])
    sys.executable = str(Path(address).with_name("python"))
    sys.orig_argv = [sys.executable, *arguments]
    if arguments[0] == "-m":
        sys.argv, sys.path[0] = ["-m", *arguments[2:]], folder
        _run_and_exit(partial(runpy.run_module, arguments[1], alter_sys=True))
    else:
        sys.argv, sys.path[0] = arguments, str(Path(arguments[0]).parent)
        _run_and_exit(partial(runpy.run_path, arguments[0]))


def _parse_each_text_once():
    """DVC parses params.yaml anew for every stage, which is half of what most of its commands do here."""
    from dvc.utils.serialize import _yaml

    parsed = cache(_yaml.parse_yaml)
    _yaml.parse_yaml = lambda *arguments, **options: deepcopy(parsed(*arguments, **options))


def _run_and_exit(program):
    """As Python would, but without taking all those libraries apart, which takes longer than most stages."""
    status = 0
    try:
        program(run_name="__main__")
    except SystemExit as ending:
        status = ending.code or 0
        if not isinstance(status, int):
            print(status, file=sys.stderr)
            status = 1
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 1
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def _watch(child, asker):
    """Pass on its exit status, or kill it and its children if the asker is killed."""
    if asker in select.select([os.pidfd_open(child), asker], [], [])[0]:
        os.killpg(child, signal.SIGKILL)
        os.waitpid(child, 0)  # DVC takes even a zombie for the living holder of its lock
    else:
        asker.sendall(str(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])).encode())
    os._exit(0)


if __name__ == "__main__":
    {"serve": serve, "ask": ask}[sys.argv[1]](*sys.argv[2:])
