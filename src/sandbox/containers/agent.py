"""Process 1 of a container: keeps its files and runs its programs for quire, and ends it when quire has gone.

Started as: python3 -I -S -c THIS LIFETIME_SECONDS stdio|socket
link.h describes the frames. No program can signal process 1, and since it is not dumpable, none can trace it or open
its descriptors. Whatever it cannot clean up ends it, and so the container. Written for Python 3.9 and later.
"""

from __future__ import annotations

import contextlib
import ctypes
import errno
import hashlib
import os
import resource
import select
import signal
import socket
import stat
import struct
import subprocess
import sys
import time
from collections.abc import Iterator

HEADER = struct.Struct("!cI")
CHUNK = 1 << 16
WORKSPACE = b"/workspace"
SCRATCH = (b"/tmp", b"/var/tmp", b"/run", b"/dev/shm", b"/dev/mqueue")
POD_MESSAGE = "/dev/termination-log"  # Kubernetes lets anyone write it.
FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
IMAGE_PATH = os.environb.get(b"PATH", b"/usr/local/bin:/usr/bin:/bin")
PR_SET_DUMPABLE = 4
TICK, HEARTBEAT, LONGEST_WAIT_FOR_QUIRE = 0.1, 2, 180
COUNTERS = {
    b"memory_bytes": (b"oom_kill", "memory.events", "memory/memory.oom_control"),
    b"processes": (b"max", "pids.events", "pids/pids.events"),
}
libc = ctypes.CDLL(None)


def write_all(file: int, data: bytes) -> None:
    while data:
        data = data[os.write(file, data) :]


def send(kind: bytes, payload: bytes = b"") -> None:
    write_all(1, HEADER.pack(kind, len(payload)) + payload)


def read_exactly(size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        data += os.read(0, size - len(data)) or os._exit(0)
    return bytes(data)


def receive() -> tuple[bytes, bytes]:
    kind, size = HEADER.unpack(read_exactly(HEADER.size))
    return kind, read_exactly(size)


def kernel_words(path: str) -> list[bytes]:
    with contextlib.suppress(OSError), open(path, "rb") as file:
        return file.read().split()
    return []


def number_after(label: bytes, *paths: str) -> int:
    words = [word for path in paths for word in kernel_words(path)]
    return int(words[words.index(label) + 1]) if label in words else 0


def limit_events() -> dict[bytes, int]:
    return {
        limit: number_after(label, *(f"/sys/fs/cgroup/{file}" for file in files))
        for limit, (label, *files) in COUNTERS.items()
    }


def bytes_stored() -> int:
    disk = os.statvfs(WORKSPACE)
    return (disk.f_blocks - disk.f_bfree) * disk.f_frsize + (disk.f_files - disk.f_ffree) * 1024


@contextlib.contextmanager
def parent_of(path: bytes, make: bool = False) -> Iterator[tuple[int, bytes]]:
    """The folder that holds a path, reached by no link, and the path's last name."""
    *above, last = path.split(b"/")
    folder = os.open(b"/shared" if path.startswith(b"/") else WORKSPACE, FOLDER)
    try:
        for name in filter(None, above):
            if make:
                with contextlib.suppress(FileExistsError):
                    os.mkdir(name, dir_fd=folder)
            outer, folder = folder, os.open(name, FOLDER, dir_fd=folder)
            os.close(outer)
        yield folder, last
    finally:
        os.close(folder)


def walk(top: bytes) -> Iterator[tuple[bytes, os.stat_result]]:
    """Our own files below a folder, a folder before what it holds. A program may have locked its owner out."""
    waiting = [top]
    while waiting:
        for entry in list(os.scandir(waiting.pop())):
            status = entry.stat(follow_symlinks=False)
            if status.st_uid != os.getuid():
                continue
            needed = {stat.S_IFDIR: 0o700, stat.S_IFREG: 0o400}.get(stat.S_IFMT(status.st_mode), 0)
            if status.st_mode & needed != needed:
                os.chmod(entry.path, status.st_mode & 0o777 | needed)
            if stat.S_ISDIR(status.st_mode):
                waiting.append(entry.path)
            yield entry.path, status


def empty(top: bytes) -> None:
    for path, status in reversed(list(walk(top))):
        (os.rmdir if stat.S_ISDIR(status.st_mode) else os.unlink)(path)


def sweep() -> None:
    """Ends every program, and removes all that one could leave outside the workspace."""
    with contextlib.suppress(ProcessLookupError, ChildProcessError):
        while True:
            os.kill(-1, signal.SIGKILL)
            os.waitpid(-1, 0)
    for folder in SCRATCH:
        if os.access(folder, os.W_OK):
            empty(folder)
    if os.access(POD_MESSAGE, os.W_OK):
        os.truncate(POD_MESSAGE, 0)
    for kind, remove in (("shm", libc.shmctl), ("msg", libc.msgctl), ("sem", libc.semctl)):
        with contextlib.suppress(FileNotFoundError), open(f"/proc/sysvipc/{kind}") as table:
            for line in table.readlines()[1:]:
                remove(int(line.split()[1]), 0, 0, 0)


class Program:
    """One program and all that it starts."""

    def __init__(self, limits: list[int], directory: bytes, argv: list[bytes], environment: list[bytes]) -> None:
        memory, self.most_tasks, written, open_files = limits
        self.most_stored, self.events = bytes_stored() + written, limit_events()
        self.limit, self.input, self.input_has_ended = b"", bytearray(), False
        self.next_check = self.next_beat = time.monotonic() + TICK
        self.code: int | None = None
        # RLIMIT_NPROC counts a user's processes in all containers together, so it is only a backstop.
        wanted = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_DATA: memory,
            resource.RLIMIT_FSIZE: written,
            resource.RLIMIT_NOFILE: open_files,
            resource.RLIMIT_NPROC: 16 * self.most_tasks,
        }

        def confine() -> None:
            for kind, value in wanted.items():
                hard = resource.getrlimit(kind)[1]
                resource.setrlimit(kind, (value if hard < 0 else min(value, hard),) * 2)

        (theirs, self.stdin), (stdout, their_out), (stderr, their_err) = os.pipe(), os.pipe(), os.pipe()
        self.outputs = {stdout: b"o", stderr: b"e"}
        os.set_blocking(self.stdin, False)
        try:
            self.child = subprocess.Popen(
                argv,
                stdin=theirs,
                stdout=their_out,
                stderr=their_err,
                cwd=os.path.join(WORKSPACE, directory),
                env={b"PATH": IMAGE_PATH, **dict(pair.partition(b"=")[::2] for pair in environment)},
                preexec_fn=confine,
                start_new_session=True,
            )
        except OSError:
            self.close()
            raise
        finally:
            for end in (theirs, their_out, their_err):
                os.close(end)
        with contextlib.suppress(OSError), open(f"/proc/{self.child.pid}/oom_score_adj", "w") as score:
            score.write("1000")

    def close(self) -> None:
        for end in (self.stdin, *self.outputs):
            if end >= 0:
                os.close(end)

    def feed(self) -> None:
        try:
            if self.input:
                del self.input[: os.write(self.stdin, self.input[:CHUNK])]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self.input.clear()
        if self.input_has_ended and not self.input and self.stdin >= 0:
            os.close(self.stdin)
            self.stdin = -1

    def relay(self, output: int) -> None:
        if data := os.read(output, CHUNK):
            send(self.outputs[output], data)
        else:
            os.close(output)
            del self.outputs[output]

    def watch(self) -> None:
        now = time.monotonic()
        if now >= self.next_beat:
            self.next_beat = now + HEARTBEAT
            send(b"h")
        if now < self.next_check:
            return
        self.next_check = now + TICK
        tasks = sum(number_after(b"Threads:", f"/proc/{pid}/status") for pid in os.listdir("/proc") if pid.isdigit())
        if tasks > self.most_tasks + 1 or bytes_stored() > self.most_stored:
            self.limit = b"processes" if tasks > self.most_tasks + 1 else b"written_bytes"
            self.kill()

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(-1, signal.SIGKILL)

    def reap(self) -> None:
        with contextlib.suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == self.child.pid:
                    code = self.child.returncode = os.waitstatus_to_exitcode(ended[1])
                    self.code = code if code >= 0 else 128 - code

    def finish(self, code: int) -> None:
        sweep()
        while self.outputs:
            self.relay(next(iter(self.outputs)))
        self.close()
        passed = [limit for limit, count in limit_events().items() if code and count > self.events[limit]]
        if code == 128 + signal.SIGXFSZ:
            passed = [b"written_bytes"]
        send(b"x", b"%d %s" % (code, self.limit or next(iter(passed), b"")))


class Agent:
    """Each do_ method is a request of quire's, and gives the text of its answer."""

    def __init__(self) -> None:
        self.key = os.urandom(16)
        self.program: Program | None = None
        self.given: dict[bytes, tuple[int, bytes]] = {}  # The size and digest of each file that was put.
        self.has_run = False
        self.failure: OSError | None = None  # Of a request that has no answer. The next answer reports it.
        self.birthright = self.own_settings()

    def own_settings(self) -> object:
        """What a program of the same user can change in this process, and the next program would inherit."""
        return kernel_words("/proc/self/limits"), os.sched_getaffinity(0), os.nice(0), os.sched_getscheduler(0)

    def do_put(self, path: bytes, kind: bytes, mode: bytes, seconds: bytes, nanoseconds: bytes) -> None:
        digest, size, chunks = hashlib.sha256(self.key), 0, iter(lambda: receive()[1], b"")
        try:
            with parent_of(path, make=True) as (folder, name):
                if kind == b"folder":
                    with contextlib.suppress(FileExistsError):
                        os.mkdir(name, dir_fd=folder)
                        os.chmod(name, int(mode) | 0o700, dir_fd=folder)
                    return
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(name, dir_fd=folder)
                flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
                with open(os.open(name, flags, int(mode) | 0o400, dir_fd=folder), "wb") as file:
                    os.fchmod(file.fileno(), int(mode) | 0o400)
                    for chunk in chunks:
                        size += file.write(chunk)
                        digest.update(chunk)
                    file.flush()
                    os.utime(file.fileno(), ns=(time.time_ns(), int(seconds) * 10**9 + int(nanoseconds)))
            self.given[path] = size, digest.digest()
        finally:
            for _ in chunks:
                continue

    def do_remove(self, path: bytes) -> None:
        with contextlib.suppress(FileNotFoundError), parent_of(path) as (folder, name):
            try:
                os.unlink(name, dir_fd=folder)
            except IsADirectoryError:
                empty(os.path.join(WORKSPACE, path))
                os.rmdir(name, dir_fd=folder)

    def do_get(self, path: bytes, most: bytes) -> bytes:
        try:
            with parent_of(path) as (folder, name):
                handle = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        except OSError:
            return b"missing"
        try:
            status = os.fstat(handle)
            if not stat.S_ISREG(status.st_mode) or status.st_size > int(most):
                return b"large" if stat.S_ISREG(status.st_mode) else b"missing"
            while chunk := os.read(handle, CHUNK):
                send(b"b", chunk)
            return b"ok"
        finally:
            os.close(handle)

    def stamp(self, path: bytes, status: os.stat_result) -> int:
        """From the content, since a write through a memory map changes no time on a tmpfs."""
        size, mark = self.given.get(path, (-1, b""))
        if not stat.S_ISREG(status.st_mode) or status.st_size != size:
            mark = os.urandom(8)
        elif self.has_run:
            digest = hashlib.sha256(self.key)
            with open(os.path.join(WORKSPACE, path), "rb") as file:
                while chunk := file.read(CHUNK):
                    digest.update(chunk)
            mark = digest.digest()
        return int.from_bytes(mark[:7], "big") + 1

    def do_list(self) -> bytes:
        for full, status in walk(WORKSPACE):
            path = full[len(WORKSPACE) + 1 :]
            send(b"b", b"%d %d %d %s\0" % (status.st_mode, status.st_size, self.stamp(path, status), path))
        return b"ok"

    def do_spawn(self, limits: bytes, directory: bytes, count: bytes, *words: bytes) -> bytes:
        if self.program:
            return b"failed another program is running"
        self.has_run = True
        argv, environment = list(words[: int(count)]), list(words[int(count) :])
        numbers = [int(limit) for limit in limits.split()]
        try:
            self.program = Program(numbers, directory, argv, environment)
        except (FileNotFoundError, PermissionError, NotADirectoryError):
            return b"missing"
        except OSError as error:
            if error.errno != errno.ENOEXEC:
                raise
            self.program = Program(numbers, directory, [b"/bin/sh", *argv], environment)
        return b"ok"

    def do_reset(self) -> bytes:
        if self.program or self.own_settings() != self.birthright:
            os._exit(0)
        empty(WORKSPACE)
        self.given, self.has_run = {}, False
        return b"ok"

    def do_ping(self) -> bytes:
        return b"ok"

    def do_listen(self, port: bytes) -> bytes:
        both = socket.has_dualstack_ipv6()
        self.listener = socket.create_server(
            ("", int(port)), family=socket.AF_INET6 if both else socket.AF_INET, dualstack_ipv6=both
        )
        return b"ok"

    def do_reach(self, host: bytes, port: bytes) -> bytes:
        """With no host, the API server of the cluster that this runs in."""
        try:
            address = host.decode() or os.environ["KUBERNETES_SERVICE_HOST"]
            socket.create_connection((address, int(port or os.environ["KUBERNETES_SERVICE_PORT"])), 2).close()
        except ConnectionRefusedError:
            return b"refused"
        except (OSError, KeyError):
            return b"missing"
        return b"ok"

    def answer(self, name: bytes, *words: bytes) -> None:
        has_answer = name not in (b"put", b"remove")
        try:
            if has_answer and self.failure:
                failure, self.failure = self.failure, None
                raise failure
            answer = getattr(self, "do_" + name.decode())(*words)
        except OSError as error:
            if not has_answer:
                self.failure = self.failure or error
            answer = {errno.ENOSPC: b"full", errno.E2BIG: b"long"}.get(error.errno or 0, b"failed")
            answer += b" " + ascii(str(error))[1:-1].encode()[:400]
        if has_answer:
            send(b"a", answer)

    def take_frame(self) -> None:
        kind, payload = receive()
        if kind == b"q":
            self.answer(*payload.split(b"\0")[:-1])
        elif self.program and kind == b"k":
            self.program.kill()
        elif self.program and kind == b"i":
            self.program.input += payload
            self.program.input_has_ended = not payload

    def serve(self) -> None:
        woken, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        while True:
            program = self.program
            if not program:
                self.take_frame()
                continue
            hungry = [program.stdin] if program.input else []
            for ready in select.select([0, woken, *program.outputs], hungry, [], TICK)[0]:
                if ready == 0:
                    self.take_frame()
                elif ready == woken:
                    os.read(woken, CHUNK)
                else:
                    program.relay(ready)
            program.feed()
            program.watch()
            program.reap()
            if program.code is not None:
                program.finish(program.code)
                self.program = None


def take_streams_over() -> None:
    """From handover.py. Both its connections are left open, so that it learns of this process's end."""
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("\0quire")
        listener.listen()
        listener.settimeout(LONGEST_WAIT_FOR_QUIRE)
        for _ in range(2):
            connection = listener.accept()[0]
            for number, stream in enumerate(socket.recv_fds(connection, 1, 3)[1]):
                os.dup2(stream, number)
                os.close(stream)
            connection.detach()


def main() -> None:
    if os.getpid() != 1 or libc.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0):
        sys.exit("quire's agent must be process 1 of its container")
    end = time.monotonic() + int(sys.argv[1])
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGALRM, lambda *_: time.monotonic() < end or os._exit(0))
    signal.alarm(int(sys.argv[1]) + 1)
    os.umask(0o022)
    if sys.argv[2] == "socket":
        take_streams_over()
    if not os.access(WORKSPACE, os.W_OK) or not os.access("/tmp", os.W_OK):
        sys.exit("the image's /tmp and /workspace must have the mode 1777, or not be there")
    Agent().serve()


main()
