"""A LibreOfficeKit that is initialised once, and forked for each job.

A job is one line on standard input: a JSON object with from, to and options. Its file is /workspace/input.FROM, and it
leaves /workspace/output.TO. The answer is one line. No job sees another: each has its own process and profile, and
all that it leaves, processes and files, is gone before the answer is sent.
"""

import contextlib
import ctypes
import json
import os
import select
import shutil
import signal
import sys
from typing import Any

PROGRAM = b"/usr/lib/libreoffice/program"
PROFILE = "/tmp/lo-profile"
SEED = "/opt/quire/profile"
PR_SET_DUMPABLE = 4
Pointer = ctypes.c_void_p
Text = ctypes.c_char_p


def method(instance: int, index: int, result: Any, *arguments: Any) -> Any:
    """A function of a LibreOfficeKit object, by its place in the table that follows nSize."""
    table = ctypes.cast(instance, ctypes.POINTER(ctypes.POINTER(Pointer)))[0]
    return ctypes.CFUNCTYPE(result, Pointer, *arguments)(table[index + 1])


def convert(library: ctypes.CDLL, job: dict[str, str]) -> None:
    office = library.libreofficekit_hook_2(PROGRAM, f"file://{PROFILE}".encode())
    document_load_with_options = method(office, 3, Pointer, Text, Text)
    document = document_load_with_options(office, f"file:///workspace/input.{job['from']}".encode(), b"Batch=true")
    if not document:
        return
    save_as = method(document, 1, ctypes.c_int, Text, Text, Text)
    partial = f"/workspace/partial.{job['to']}"
    if save_as(document, f"file://{partial}".encode(), job["to"].encode(), job["options"].encode() or None):
        os.rename(partial, f"/workspace/output.{job['to']}")


def clear_away() -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(-1, signal.SIGKILL)
    for folder in ("/tmp", "/dev/shm"):
        for entry in os.scandir(folder):
            if entry.is_dir(follow_symlinks=False):
                shutil.rmtree(entry.path)
            else:
                os.unlink(entry.path)


def main() -> None:
    # Killing every other process is only for a process namespace of quire's own.
    if os.getpid() > 64:
        sys.exit(1)
    idle_seconds = int(sys.argv[1])
    answers = os.dup(1)
    os.dup2(2, 1)
    ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
    # Without unipoll, a forked child waits for a main loop that never starts.
    os.environ |= {"SAL_USE_VCLPLUGIN": "svp", "SAL_LOK_OPTIONS": "unipoll", "LOK_ALLOWLIST_LANGUAGES": "en_US"}
    # The * keeps settings from being saved. The thread that saves them would hold a lock across the fork.
    registry = "${BRAND_BASE_DIR}/share/registry"
    layers = f"xcsxcu:{registry} res:{registry} user:*file://{PROFILE}/user/registrymodifications.xcu"
    os.environ["CONFIGURATION_LAYERS"] = layers
    shutil.copytree(SEED, PROFILE)
    library = ctypes.CDLL(os.fsdecode(PROGRAM + b"/libmergedlo.so"), ctypes.RTLD_GLOBAL)
    library.libreofficekit_hook_2.restype = Pointer
    if library.lok_preinit(PROGRAM, f"file://{PROFILE}".encode()) or len(os.listdir("/proc/self/task")) > 1:
        sys.exit(1)
    os.write(answers, b"ready\n")
    while select.select([0], [], [], idle_seconds)[0] and (line := os.read(0, 4096)):
        child = os.fork()
        if not child:
            try:
                os.close(answers)
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                convert(library, json.loads(line))
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        clear_away()
        os.write(answers, b"done\n")
        shutil.copytree(SEED, PROFILE)
    os._exit(0)


main()
