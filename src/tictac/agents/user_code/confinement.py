"""Confining a process with Landlock, Linux's own sandbox: https://docs.kernel.org/userspace-api/landlock.html"""

import ctypes
import os
import site
import struct
import sys
import sysconfig
from pathlib import Path

_OLDEST_USABLE = 3  # before this version of Landlock, in Linux 6.2, any file could still be truncated
_LARGEST_FILE = 10**9

# As numbered in linux/landlock.h. The system calls have the same numbers on x86-64 and Arm.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF, _PR_SET_NO_NEW_PRIVS = 444, 445, 446, 38
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_FILE, _MAKE_FILE, _TRUNCATE = (
    1 << n for n in (0, 1, 2, 3, 5, 8, 14)
)
_EVERYTHING, _MAKE_DEVICE = (1 << 15) - 1, 1 << 6 | 1 << 11
_TCP, _SIGNALS_AND_ABSTRACT_SOCKETS = 0b11, 0b11  # since versions 4 and 6

_SYSTEM = "/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/share /usr/local/lib /etc/ld.so.cache /etc/localtime"
_ABOUT_THE_MACHINE = "/dev/urandom /dev/zero /proc/cpuinfo /proc/meminfo /proc/self /proc/stat /sys/devices/system"


def why_no_confinement() -> str | None:
    if sys.platform != "linux":
        return "that needs Linux"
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


def confine_to(folder: Path) -> None:
    """From now on this process and its children can use `folder`, and read only Python and the system's libraries."""
    read, write = _EXECUTE | _READ_FILE | _READ_DIR, _READ_FILE | _WRITE_FILE | _TRUNCATE
    rights = dict.fromkeys([*_SYSTEM.split(), *_ABOUT_THE_MACHINE.split(), *_python_itself()], read)
    rights |= {str(folder): _EVERYTHING & ~_MAKE_DEVICE, os.devnull: write}
    rights["/dev/shm"] = write | _MAKE_FILE | _REMOVE_FILE  # the locks of `multiprocessing`; it cannot be listed

    version = _version()
    handled = struct.pack("QQQ", _EVERYTHING, _TCP * (version >= 4), _SIGNALS_AND_ABSTRACT_SOCKETS * (version >= 6))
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
