"""Does the engine's jobs inside the sandbox, one after another, each in a process of its own.

A job comes on standard input: a line of words with tabs between them, and then its file. The words are the file's size
and either "convert FROM TO FILTER OPTIONS", or "run" and an argv that reads the file "input" and prints its result.
The answer is a line with the result's size, 0 if the job failed, and then the result.

No job sees another. Their files never pass through this process's memory, which each conversion inherits, and what a
job leaves is removed before the next is read. Anything unexpected ends the worker, and with it the sandbox.

Every import here delays a one-off call, so there are few.
"""

import _thread
import ctypes
import os
import select
import sys

PROGRAM = b"/usr/lib/libreoffice/program"
PROFILE = b"file:///tmp/lo-profile"
LEAN = "/opt/quire/lean"
# For calculating, which draws nothing.
FEW_FONTS = f"{LEAN}/fonts.conf"
# Loaded first, each of these is linked against its own few libraries, not all 150 of LibreOffice's.
LARGE_LIBRARIES = b"libcrypto.so.3 libgnutls.so.30 libkrb5.so.3 libcurl.so.4 libgio-2.0.so.0 libcups.so.2 libcairo.so.2"
OWN_LIBRARIES = {
    "xlsx": b"sclo scfiltlo analysislo datelo pricinglo stocserviceslo introspectionlo reflectionlo sal_textenclo",
    "docx": b"swlo sw_writerfilterlo",
    "pptx": b"sdlo",
}
PR_SET_DUMPABLE, PR_SET_CHILD_SUBREAPER = 4, 36
WRITER_MODULE = 3
# UNO's binary interface: the classes of types, and places in the tables of functions.
BOOLEAN, SHORT, STRING, INTERFACE = 2, 4, 12, 22
QUERY_INTERFACE, CREATE_INSTANCE, LOAD_COMPONENT_FROM_URL, LOAD, CLOSE, STORE_TO_URL = 0, 3, 3, 4, 5, 8
DOCUMENT_LOAD_WITH_OPTIONS, SAVE_AS = 4, 2
# 0 is never, for both macros and links.
SAFELY = {"Hidden": True, "ReadOnly": True, "Silent": True, "MacroExecutionMode": 0, "UpdateDocMode": 0}
Pointer = ctypes.c_void_p


class Value(ctypes.Structure):
    """An Any. It also takes a returned Reference, in its first word: both come back through memory."""

    _fields_ = (("first", Pointer), ("data", Pointer), ("inline", Pointer))


class Property(ctypes.Structure):
    _fields_ = (("name", Pointer), ("handle", ctypes.c_int), ("value", Value), ("state", ctypes.c_int))


class Uno:
    """Opens and saves files by the calls that soffice --convert-to makes. LibreOfficeKit's own would give each file a
    window, which takes time and changes its automatic colours. An exception ends the process."""

    def __init__(self, library: ctypes.CDLL) -> None:
        self.library = library

    def text(self, text: str) -> Pointer:
        made = Pointer()
        self.library.rtl_uString_newFromAscii(ctypes.byref(made), text.encode("ascii"))
        return made

    def type_of(self, kind: int, name: str) -> Pointer:
        made = Pointer()
        self.library.typelib_typedescriptionreference_new(ctypes.byref(made), kind, self.text(name))
        return made

    def properties(self, **values: str | bool | int) -> Pointer:
        """A Sequence, which is never freed."""
        self.library.rtl_allocateZeroMemory.restype = Pointer
        start = self.library.rtl_allocateZeroMemory(ctypes.c_size_t(8 + len(values) * ctypes.sizeof(Property)))
        (ctypes.c_int * 2).from_address(start)[:] = [1, len(values)]
        for item, (name, value) in zip((Property * len(values)).from_address(start + 8), values.items(), strict=True):
            item.name = self.text(name)
            if isinstance(value, str):
                data, kind = ctypes.byref(self.text(value)), self.type_of(STRING, "string")
            elif isinstance(value, bool):
                data, kind = ctypes.byref(ctypes.c_bool(value)), self.type_of(BOOLEAN, "boolean")
            else:
                data, kind = ctypes.byref(ctypes.c_short(value)), self.type_of(SHORT, "short")
            self.library.uno_type_any_construct(ctypes.byref(item.value), data, kind, None)
        return Pointer(start)

    @staticmethod
    def call(instance: int, place: int, *arguments: Pointer | int, result: type | None = Value) -> Value:
        """Pointers go by reference."""
        table = ctypes.cast(instance, ctypes.POINTER(ctypes.POINTER(Pointer)))[0]
        function = ctypes.CFUNCTYPE(result, *[Pointer] * (1 + len(arguments)))(table[place])
        made: Value = function(instance, *(ctypes.byref(at) if isinstance(at, Pointer) else at for at in arguments))
        return made

    def query(self, instance: int, name: str) -> int:
        return int(self.call(instance, QUERY_INTERFACE, self.type_of(INTERFACE, f"com.sun.star.{name}")).inline)

    def create(self, service: str) -> int:
        get_factory = self.library["_ZN10comphelper24getProcessServiceFactoryEv"]
        get_factory.restype = Value
        return int(self.call(get_factory().first, CREATE_INSTANCE, self.text(f"com.sun.star.{service}")).first)

    def open(self, url: str) -> int:
        loader = self.query(self.create("frame.Desktop"), "frame.XComponentLoader")
        place = self.text(url), self.text("_blank"), 0
        return self.call(loader, LOAD_COMPONENT_FROM_URL, *place, self.properties(**SAFELY)).first or 0

    def open_cells(self, url: str, filter_name: str) -> int:
        """A workbook that is only to be calculated needs no view, and its format is known."""
        document = self.create("sheet.SpreadsheetDocument")
        how = self.properties(URL=url, FilterName=filter_name, **SAFELY)
        self.call(self.query(document, "frame.XLoadable"), LOAD, how, result=None)
        return document

    def convert(self, source: str, target: str, filter_name: str, options: str = "") -> int:
        """Gives the open document."""
        is_calculation = source.endswith(".xlsx") and target.endswith(".xlsx")
        document = self.open_cells(f"file://{source}", filter_name) if is_calculation else self.open(f"file://{source}")
        if not document:
            sys.exit("LibreOffice could not open the file")
        how = self.properties(FilterName=filter_name, FilterOptions=options, ConversionRequestOrigin="CommandLine")
        self.call(
            self.query(document, "frame.XStorable"), STORE_TO_URL, self.text(f"file://{target}"), how, result=None
        )
        return int(document)

    def close(self, document: int) -> None:
        self.call(self.query(document, "util.XCloseable"), CLOSE, 1, result=None)


def convert_publicly(office: int, source: str, target: str, options: str = "") -> None:
    """By LibreOfficeKit.h alone, whose tables of functions only grow at their end."""

    def call(instance: int, place: int, result: type, *texts: str) -> int:
        table = ctypes.cast(instance, ctypes.POINTER(ctypes.POINTER(Pointer)))[0]
        function = ctypes.CFUNCTYPE(result, Pointer, *[ctypes.c_char_p] * len(texts))(table[place])
        return int(function(instance, *(text.encode() for text in texts)) or sys.exit())

    document = call(office, DOCUMENT_LOAD_WITH_OPTIONS, Pointer, source, "Batch=true")
    call(document, SAVE_AS, ctypes.c_int, target, target.rpartition(".")[2], options)


def load_library(is_for_one_job: bool) -> ctypes.CDLL:
    registry = "${BRAND_BASE_DIR}/share/registry"
    if os.path.isdir(LEAN):
        registry = f"file://{LEAN}/registry"
        os.environ["URE_MORE_SERVICES"] = f"file://{LEAN}/services.rdb"
    # The * keeps settings from being saved. The thread that saves them would hold a lock across the fork.
    os.environ["CONFIGURATION_LAYERS"] = f"xcsxcu:{registry} res:{registry} user:*{PROFILE.decode()}/settings.xcu"
    # With unipoll, LibreOffice starts no main loop, which nothing here needs.
    os.environ |= {"SAL_USE_VCLPLUGIN": "svp", "SAL_LOK_OPTIONS": "unipoll", "LOK_ALLOWLIST_LANGUAGES": "en_US"}
    path = PROGRAM + b"/libmergedlo.so"
    if is_for_one_job:
        # The fonts are listed on another core meanwhile, and ctypes would bind every symbol at once.
        _thread.start_new_thread(ctypes.CDLL("libfontconfig.so.1").FcInit, ())
        dlopen = ctypes.CDLL(None).dlopen
        for name in LARGE_LIBRARIES.split():
            dlopen(name, os.RTLD_LAZY)
        dlopen(path, os.RTLD_GLOBAL | os.RTLD_LAZY)
    library = ctypes.CDLL(os.fsdecode(path), os.RTLD_GLOBAL)
    library.libreofficekit_hook_2.restype = Pointer
    return library


def load_ahead(source: str) -> None:
    """Links a format's own libraries on another core, while LibreOffice reads its settings."""
    dlopen = ctypes.CDLL(None).dlopen
    for name in OWN_LIBRARIES.get(source, b"").split():
        dlopen(PROGRAM + b"/lib%s.so" % name, os.RTLD_GLOBAL | os.RTLD_LAZY)


def act_as_soffice(library: ctypes.CDLL) -> None:
    """Makes the application, as the main loop would, and leaves the mode that lays pages out for a browser's tiles.
    Unless it is headless, SmartArt that has no stored drawing makes it wait for ever."""
    library["_ZN11Application18EnableHeadlessModeEb"](False)
    library["_ZN14SfxApplication11GetOrCreateEv"]()
    library["_ZN10comphelper14LibreOfficeKit9setActiveEb"](False)


def is_alone(library: ctypes.CDLL) -> bool:
    """Ends the pool of threads, and gives the others a second to end. None would survive a fork."""
    pool = library["_ZN10comphelper10ThreadPool20getSharedOptimalPoolEv"]
    pool.restype = Pointer
    library["_ZN10comphelper10ThreadPool8shutdownEv"](Pointer(pool()))
    for _ in range(100):
        if len(os.listdir("/proc/self/task")) == 1:
            return True
        select.select([], [], [], 0.01)
    return False


def forget_authors(library: ctypes.CDLL) -> None:
    """Writer colours tracked changes by the order in which the process has met their authors."""
    get_module = library["_ZN14SfxApplication9GetModuleE14SfxToolsModule"]
    get_module.restype = Pointer
    writer = ctypes.CDLL(os.fsdecode(PROGRAM + b"/libswlo.so"))
    writer["_ZN8SwModule19ClearRedlineAuthorsEv"](Pointer(get_module(WRITER_MODULE)))


class Kit:
    """A LibreOffice that is initialised ahead of the fork, and has seen no files but quire's own samples."""

    def __init__(self) -> None:
        self.library = load_library(is_for_one_job=False)
        self.warm_for: set[str] = set()
        if self.library.lok_preinit_2(PROGRAM, PROFILE, ctypes.byref(Pointer())):
            sys.exit("LibreOfficeKit did not start")
        act_as_soffice(self.library)

    def warm(self, source: str, target: str, filter_name: str) -> None:
        sample = f"{LEAN}/sample.{source}"
        if source + target not in self.warm_for and os.path.exists(sample):
            self.warm_for.add(source + target)
            uno = Uno(self.library)
            uno.close(uno.convert(sample, f"/tmp/sample.{target}", filter_name))
            if source == "docx":
                forget_authors(self.library)
            empty("/tmp")
        if not is_alone(self.library):
            sys.exit("LibreOffice left a thread running")


def convert_here(kit: Kit | None, mode: str, url: str, source: str, target: str, *how: str) -> None:
    if not kit and source == target and os.path.exists(FEW_FONTS):
        os.environ["FONTCONFIG_FILE"] = FEW_FONTS
    library = kit.library if kit else load_library(is_for_one_job=True)
    is_public = mode == "alone" and source in ("docx", "pptx")
    if not kit:
        _thread.start_new_thread(load_ahead, (source,))
    if is_public:
        del os.environ["SAL_LOK_OPTIONS"]
    # After a fork this also seeds the random numbers anew.
    office = library.libreofficekit_hook_2(PROGRAM, PROFILE) or sys.exit()
    if is_public:
        convert_publicly(office, f"{url}.{source}", f"{url}.out.{target}", *how[1:])
        return
    act_as_soffice(library)
    if not kit and source == "xlsx":
        # Any number format needs the currencies of all locales. They are read under a lock of their own.
        _thread.start_new_thread(library["_ZN17SvNumberFormatter19GetTheCurrencyTableEv"], ())
    Uno(library).convert(f"{url}.{source}", f"{url}.out.{target}", *how)


def convert(kit: Kit | None, mode: str, pipes: tuple[int, int], stem: str, source: str, target: str, *how: str) -> int:
    """Gives the child once it has made its output or died. The answer need not wait until its memory is freed."""
    # The file has its own name, which a field may print. The output's is longer, so the two never meet.
    os.rename("input", f"{stem}.{source}")
    url = "/workspace/" + "".join(f"%{byte:02X}" for byte in stem.encode())
    is_over, tell = os.pipe()
    if child := os.fork():
        os.close(tell)
        os.read(is_over, 1)
        os.close(is_over)
        return child
    try:
        for pipe in (*pipes, is_over):
            os.close(pipe)
        convert_here(kit, mode, url, source, target, *how)
        os.rename(f"{stem}.out.{target}", "output")
        os.close(tell)
        os._exit(0)
    finally:
        os._exit(1)


def start_program(argv: list[str], environment: dict[str, str]) -> int:
    output = os.POSIX_SPAWN_OPEN, 1, "output", os.O_WRONLY | os.O_CREAT, 0o600
    return os.posix_spawnp(argv[0], argv, environment, file_actions=[output])


def finish(child: int) -> bool:
    """Whether the job succeeded. Every process that it left behind has become a child of this one."""
    status = os.waitpid(child, 0)[1]
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return not status
    sys.exit("a job left a process behind")


def empty(folder: str) -> None:
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            empty(entry.path)
            os.rmdir(entry.path)
        else:
            os.unlink(entry.path)


def receive(jobs: int) -> list[str]:
    """Stores a job's file, and gives its words."""
    line = b""
    while (byte := os.read(jobs, 1)) != b"\n":
        line += byte or sys.exit()
    size, *words = line.decode().split("\t")
    with open("input", "xb") as file:
        left = int(size)
        while left:
            left -= os.splice(jobs, file.fileno(), left) or sys.exit()
    return words


def answer(answers: int, succeeded: bool) -> None:
    if not succeeded:
        os.write(answers, b"0\n")
        return
    file = os.open("output", os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    left = os.fstat(file).st_size
    os.write(answers, b"%d\n" % left)
    while left:
        left -= os.sendfile(answers, file, None, left) or sys.exit()
    os.close(file)


def main(idle_seconds: int, mode: str) -> None:
    """The mode is "kept", "spare" for one that stands in while that is busy, or "alone"."""
    pipes = jobs, answers = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    prctl = ctypes.CDLL(None).prctl
    if prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) or prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        sys.exit("prctl failed")
    environment, kit = dict(os.environ), None
    while select.select([jobs], [], [], idle_seconds)[0]:
        kind, *words = receive(jobs)
        if kind == "convert" and mode == "kept":
            kit = kit or Kit()
            kit.warm(*words[1:4])
        if kind == "convert":
            child = convert(kit, mode, pipes, *words)
            answer(answers, os.path.lexists("output"))
            finish(child)
        else:
            answer(answers, finish(start_program(words, environment)))
        for folder in ("/workspace", "/tmp", "/dev/shm"):
            empty(folder)


try:
    main(int(sys.argv[1]), sys.argv[2])
finally:
    # LibreOffice's own way out can wait for ever for a main loop.
    os._exit(0)
