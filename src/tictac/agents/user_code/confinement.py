"""Confining a process with Landlock, Linux's own sandbox, and with a seccomp filter for what that does not cover.

https://docs.kernel.org/userspace-api/landlock.html
"""

import ctypes
import mimetypes
import os
import platform
import site
import struct
import sys
import sysconfig
from pathlib import Path

from tictac.agents.user_code.seccomp import MACHINES, install_filter

_OLDEST_USABLE = 3  # before this version of Landlock, in Linux 6.2, any file could still be truncated
_LARGEST_FILE = 10**9

# As numbered in linux/landlock.h. The system calls have the same numbers on x86-64 and Arm.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF, _PR_SET_NO_NEW_PRIVS = 444, 445, 446, 38
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_FILE, _MAKE_FILE, _TRUNCATE = (
    1 << n for n in (0, 1, 2, 3, 5, 8, 14)
)
_EVERYTHING, _MAKE_DEVICE = (1 << 15) - 1, 1 << 6 | 1 << 11
_SIGNALS_AND_ABSTRACT_SOCKETS = 0b11  # since version 6
_REACH_UNIX_SOCKET = 1 << 16  # since version 9

# Not all of /usr, since a class may lie in /usr/src.
_PROGRAMS = [
    *("/bin", "/lib", "/lib64"),
    *(f"/usr/{part}" for part in ("bin", "lib", "lib64", "libexec", "include", "share")),
    *(f"/usr/local/{part}" for part in ("bin", "lib", "include")),
]
# Libraries fail where such a file exists but cannot be read.
_THEIR_SETTINGS = ["/etc/ld.so.cache", "/etc/localtime", "/etc/ssl/openssl.cnf", "/etc/fonts", *mimetypes.knownfiles]
_ABOUT_THE_MACHINE = [
    *("/dev/random", "/dev/urandom", "/dev/zero"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/self", "/proc/stat", "/sys/devices/system", "/sys/fs/cgroup"),
]


def why_no_confinement() -> str | None:
    if sys.platform != "linux":
        return "that needs Linux"
    if platform.machine() not in MACHINES:
        return "that needs a processor of the kind x86-64 or 64-bit Arm"
    return None if _version() >= _OLDEST_USABLE else "that needs Linux 6.2 or later, with Landlock turned on"


def limit_memory(megabytes: int) -> None:
    """For each process. Only Linux enforces it."""
    if sys.platform == "linux":
        import resource

        for kind, limit in (
            (resource.RLIMIT_DATA, megabytes * 10**6),
            (resource.RLIMIT_FSIZE, _LARGEST_FILE),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (limit if hard == resource.RLIM_INFINITY else min(limit, hard),) * 2)


def is_installed(path: Path) -> bool:
    """Whether it is part of the system or of Python, which a confined process may read where it lies."""
    return any(path.is_relative_to(folder) for folder in (*_PROGRAMS, *_python_itself()))


def confine_to(folder: Path, program: str | None = None) -> None:
    """From now on this process and its children can use `folder`, and read only Python and the system's libraries.

    They may also run `program`, such as a Java or a Node.js that the user has installed, with the libraries beside it.
    """
    read, write = _EXECUTE | _READ_FILE | _READ_DIR, _READ_FILE | _WRITE_FILE | _TRUNCATE
    javas_settings = map(str, Path("/etc").glob("java*"))
    rights = dict.fromkeys(
        [*_PROGRAMS, *_THEIR_SETTINGS, *javas_settings, *_ABOUT_THE_MACHINE, *_python_itself()], read
    )
    rights.setdefault(str(Path(__file__).parents[3]), _READ_DIR)  # or a further Python would not find this package
    if program and Path(program).is_absolute():
        real = Path(program).resolve()
        rights |= dict.fromkeys(map(str, [real, real.parents[1] / "lib", real.parents[1] / "conf"]), read)
    rights |= {str(folder): _EVERYTHING & ~_MAKE_DEVICE, os.devnull: write}
    rights["/dev/shm"] = write | _MAKE_FILE | _REMOVE_FILE  # the locks of `multiprocessing`; it cannot be listed

    version = _version()
    guards_unix_sockets = version >= 9  # it then reaches only those that it has made itself
    on_files = _EVERYTHING | _REACH_UNIX_SOCKET if guards_unix_sockets else _EVERYTHING
    on_the_network, on_processes = 0, _SIGNALS_AND_ABSTRACT_SOCKETS if version >= 6 else 0  # the filter has the first
    handled = struct.pack("QQQ", on_files, on_the_network, on_processes)
    ruleset = _checked(_libc().syscall(_CREATE_RULESET, handled, ctypes.c_size_t(len(handled)), 0))
    for path, allowed in rights.items():
        if Path(path).exists():
            place = os.open(path, os.O_PATH)
            allowed &= _EVERYTHING if Path(path).is_dir() else write | _EXECUTE
            _checked(_libc().syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, place), 0))
            os.close(place)
    _checked(_libc().prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    _checked(_libc().syscall(_RESTRICT_SELF, ruleset, 0))
    os.close(ruleset)
    install_filter(allows_unix_sockets=guards_unix_sockets)


def _python_itself() -> list[str]:
    """Not a whole prefix, which may be a home folder."""
    parts = [f"{prefix}/{part}" for prefix in {sys.prefix, sys.base_prefix} for part in ("bin", "lib", "pyvenv.cfg")]
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return [*parts, *libraries, str(Path(__file__).parents[2])]


def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _version() -> int:
    return int(_libc().syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"Landlock: {os.strerror(ctypes.get_errno())}")
    return result
