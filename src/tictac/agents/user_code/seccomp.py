"""A seccomp filter for what Landlock does not cover: https://docs.kernel.org/userspace-api/seccomp_filter.html

The filter is a small program in classic BPF, which the kernel runs before each system call of this process and of its
children. It reads the call's number and arguments, and returns what is to happen.
"""

import ctypes
import errno
import os
import platform
import struct

# By machine: its code in linux/audit.h, and its column in the tables of system calls below.
MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}

# These change a file's mode, owner, times or attributes, which Landlock allows on any file. They do nothing and report
# success, so that honest code such as `shutil.copy` goes on.
_DO_NOTHING = {
    **{"chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "fchmodat2": (452, 452)},
    **{"chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54)},
    **{"utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88)},
    **{"setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "setxattrat": (463, 463)},
    **{"removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16), "removexattrat": (466, 466)},
    "file_setattr": (469, 469),
}
# io_uring would make system calls behind the filter's back, and the keyring holds the user's secrets.
_REFUSED = {"io_uring_setup": (425, 425), "keyctl": (250, 219), "add_key": (248, 217), "request_key": (249, 218)}
# These could starve a classmate's process. Each has the argument that names a process, in which 0 is the caller.
_ON_ITSELF_ONLY = {
    "prlimit64": ((302, 261), 0),
    "sched_setaffinity": ((203, 122), 0),
    "sched_setparam": ((142, 118), 0),
    "sched_setscheduler": ((144, 119), 0),
    "sched_setattr": ((314, 274), 0),
    "setpriority": ((141, 140), 1),
}
_SOCKET, _SOCKETPAIR = (41, 198), (53, 199)

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06  # instructions, from linux/filter.h
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16  # where each lies in `struct seccomp_data`
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000  # the second is added to an errno, of which 0 is success
_REFUSE = _FAIL_WITH + errno.EPERM
_X32_CALLS = 0x40000000  # a second numbering of the same calls
_AF_UNIX, _SOCK_STREAM, _SOCKET_TYPE_BITS = 1, 1, 0xF
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 22, 2

Instruction = tuple[int, int, int, int]  # what to do, how many to skip if true and if false, and a constant


def install_filter(*, allows_unix_sockets: bool) -> None:
    """The process must have given up gaining privileges. Allow Unix sockets only if Landlock says which it reaches."""
    code, column = MACHINES[platform.machine()]
    program: list[Instruction] = [
        *[(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, code), (_RETURN, 0, 0, _REFUSE)],
        *[(_LOAD, 0, 0, _NUMBER), (_IF_AT_LEAST, 0, 1, _X32_CALLS), (_RETURN, 0, 0, _REFUSE)],
    ]

    def on_call(numbers: tuple[int | None, int | None], then: list[Instruction]) -> None:
        number = numbers[column]
        if number is not None:
            program.extend([(_IF_EQUAL, 0, len(then), number), *then])

    for numbers in _DO_NOTHING.values():
        on_call(numbers, [(_RETURN, 0, 0, _FAIL_WITH)])
    for numbers in _REFUSED.values():
        on_call(numbers, [(_RETURN, 0, 0, _REFUSE)])
    for numbers, argument in _ON_ITSELF_ONLY.values():
        on_call(numbers, _allow_only_if(argument, equals=0))
    on_call(_SOCKET, _allow_only_if(0, equals=_AF_UNIX) if allows_unix_sockets else [(_RETURN, 0, 0, _REFUSE)])
    # A connected pair of streams reaches nobody else, and asyncio and Node need one. A pair for datagrams would.
    on_call(_SOCKETPAIR, _allow_only_if(1, equals=_SOCK_STREAM, bits=_SOCKET_TYPE_BITS))
    program.append((_RETURN, 0, 0, _ALLOW))

    instructions = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *each) for each in program))
    header = struct.pack("HP", len(program), ctypes.addressof(instructions))
    if ctypes.CDLL(None, use_errno=True).prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, header, 0, 0):
        raise OSError(ctypes.get_errno(), f"seccomp: {os.strerror(ctypes.get_errno())}")


def _allow_only_if(argument: int, *, equals: int, bits: int = 0xFFFFFFFF) -> list[Instruction]:
    return [
        (_LOAD, 0, 0, _ARGUMENTS + 8 * argument),  # its lower half, which is all that the kernel reads of these
        (_AND, 0, 0, bits),
        (_IF_EQUAL, 0, 1, equals),
        (_RETURN, 0, 0, _ALLOW),
        (_RETURN, 0, 0, _REFUSE),
    ]
