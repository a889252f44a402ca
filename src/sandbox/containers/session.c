/* A session's files and programs, as requests to a container's agent. A container that is lost gives
 * sandbox_unavailable from the next request that has an answer. */
#include "base/file.h"
#include "base/number.h"
#include "sandbox/containers/fleet.h"
#include "sandbox/sandbox.h"

#include <errno.h>
#include <stdlib.h>

#define LISTING_BYTES (64 * MIB)

/* What took this container may be taking the idle ones too, and a pod that is being deleted still answers. */
static int lost(Container *container, quire_error *error) {
    fleet_drop_idle(container->backend);
    SCRATCH(scratch, &container->ctx);
    const char *words = link_last_words(&scratch, container->link);
    return quire_error_set(error, QUIRE_SANDBOX_UNAVAILABLE,
                           "Call again, and another is started. If it is lost again, it may have run out of memory.",
                           "the sandbox's container was lost%s%s", *words ? ": " : "", words);
}

static int ask(Container *container, const char *const *words, int sink, uint64_t room, quire_error *error) {
    Link *link = container->link;
    bool is_answered = link_ask(link, words, sink, room, LINK_SILENCE_MS);
    if ((errno = link->sink_failure) != 0 && errno != EFBIG)
        return backend_fail_io(error, "copy", "out of the sandbox");
    if (link->sink_failure || (is_answered && text_equal(link->answer, "large")))
        return quire_error_set(error, QUIRE_LIMIT_EXCEEDED, "", "%s is too large to come out of the sandbox",
                               text_or(words[1], "the list of files"));
    if (!is_answered)
        return lost(container, error);
    if (text_equal(link->answer, "missing"))
        return quire_error_set(error, QUIRE_NOT_FOUND, "", "the sandbox has no file %s", text_or(words[1], ""));
    if (text_starts(link->answer, "full"))
        return quire_error_set(
            error, QUIRE_LIMIT_EXCEEDED,
            "Name what the program needs in inputs, or the host can raise sandbox_memory_bytes under [limits].",
            "a container keeps its files in memory, and these are past its share of limits.sandbox_memory_bytes");
    if (text_starts(link->answer, "long"))
        return quire_error_set(error, QUIRE_INVALID_ARGUMENT, "Put long text in a file or in stdin.",
                               "an argument is longer than the system allows");
    return text_equal(link->answer, "ok")
               ? 0
               : quire_error_set(error, QUIRE_IO, "Call again.", "the sandbox's %s %s", words[0], link->answer);
}

static int put(void *store, const quire_entry *entry, int source, quire_error *error) {
    Container *container = store;
    SCRATCH(scratch, &container->ctx);
    char chunk[LINK_CHUNK];
    bool is_folder = entry->kind == QUIRE_ENTRY_FOLDER;
    struct stat given = {0};
    if (!is_folder && fstat(source, &given))
        return backend_fail_io(error, "copy into the sandbox", entry->path);
    link_tell(container->link, (const char *[]){"put", entry->path, is_folder ? "folder" : "file",
                                                text_format(&scratch, "%u", entry->mode & 0777),
                                                text_format(&scratch, "%jd", (intmax_t)given.st_mtim.tv_sec),
                                                text_format(&scratch, "%ld", given.st_mtim.tv_nsec), NULL});
    ssize_t got = 0;
    for (uint64_t sent = 0; !is_folder && sent < entry->size; sent += (uint64_t)got) {
        got = TEMP_FAILURE_RETRY(pread(source, chunk, MIN(entry->size - sent, sizeof chunk), (off_t)sent));
        if (got <= 0 || !link_send(container->link, 'b', (Slice){chunk, (size_t)got}))
            break;
    }
    int status = got < 0 ? backend_fail_io(error, "copy into the sandbox", entry->path) : 0;
    link_send(container->link, 'b', (Slice){0});
    return status;
}

static int get(void *store, const char *path, int sink, uint64_t max_bytes, quire_error *error) {
    SCRATCH(scratch, &((Container *)store)->ctx);
    return ask(store, (const char *[]){"get", path, text_format(&scratch, "%" PRIu64, max_bytes), NULL}, sink,
               max_bytes, error);
}

/* A record is "MODE SIZE STAMP PATH". */
static bool read_entry(quire_entry *out, Slice record) {
    int64_t numbers[3];
    Slice word;
    for (size_t index = 0; index < COUNT(numbers); index++)
        if (!slice_split(&word, &record, ' ') || !integer_parse(&numbers[index], word) || numbers[index] < 0)
            return false;
    mode_t mode = (mode_t)numbers[0];
    *out = (quire_entry){record.data,
                         S_ISREG(mode)   ? QUIRE_ENTRY_FILE
                         : S_ISDIR(mode) ? QUIRE_ENTRY_FOLDER
                                         : QUIRE_ENTRY_OTHER,
                         mode & 07777, (uint64_t)numbers[1], (uint64_t)numbers[2]};
    return record.size;
}

static int list(void *store, quire_entry_visitor visit, void *payload, quire_error *error) {
    Container *container = store;
    SCRATCH(scratch, &container->ctx);
    BUFFER(records, &scratch);
    int file;
    if (file_temporary(&file, &scratch))
        return backend_fail_io(error, "list", "the sandbox's files");
    TRY(ask(container, (const char *[]){"list", NULL}, file, LISTING_BYTES, error));
    if (file_read_all(&records, &scratch, file))
        return backend_fail_io(error, "list", "the sandbox's files");
    const char *record = buffer_text(&records);
    for (const char *end = record + records.size; record < end; record += strlen(record) + 1) {
        quire_entry entry;
        if (!read_entry(&entry, slice_of(record)))
            return quire_error_set(error, QUIRE_IO, "Call again.", "the sandbox's list of files is malformed");
        TRY(visit(payload, &entry));
    }
    return 0;
}

static int remove_path(void *store, const char *path, quire_error *error) {
    (void)error;
    link_tell(((Container *)store)->link, (const char *[]){"remove", path, NULL});
    return 0;
}

static int spawn(quire_process *process, void *session, const quire_command *command, quire_error *error) {
    Container *container = session;
    SCRATCH(scratch, &container->ctx);
    const quire_resources *most = &container->resources;
    TextList words = {0};
    size_t count = 0;
    while (command->argv[count])
        count++;
    ADD_WORDS(&words, &scratch, "spawn",
              text_format(&scratch, "%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64, most->memory_bytes, most->processes,
                          most->written_bytes, most->open_files),
              command->directory, text_format(&scratch, "%zu", count));
    words_add(&words, &scratch, command->argv);
    /* With no PATH the agent gives the image's, which is how an image names its own Python. The engine needs Debian's.
     */
    for (const char *const *pair = command->environment; *pair; pair++)
        if (container->backend == container->backend->main || !text_equal(*pair, USUAL_PATH))
            ADD_WORDS(&words, &scratch, *pair);
    if (container->link->is_running)
        return quire_error_set(error, QUIRE_INVALID_ARGUMENT, "Open another session.",
                               "a container runs one program at a time");
    int streams[3];
    if (LIST_ADD(&scratch, &words, NULL) || !process_pipes(streams, process))
        return backend_fail_io(error, "start", command->argv[0]);
    process->handle = container;
    link_attach(container->link, streams);
    int status = ask(container, words.items, -1, 0, error);
    if (!status && link_feed(container->link))
        return 0;
    link_detach(container->link);
    process_close(process);
    return status ? status : lost(container, error);
}

static int wait_for(quire_exit *exit, void *session, void *handle, int timeout_ms, quire_error *error) {
    static const char *const limits[] = {"memory_bytes", "processes", "written_bytes"};
    (void)handle;
    Link *link = ((Container *)session)->link;
    if (!link_wait(link, timeout_ms))
        return QUIRE_TIMEOUT;
    link_detach(link);
    pthread_mutex_lock(&link->lock);
    bool has_exited = link->has_exited;
    *exit = (quire_exit){.code = (int)(strtol(link->exit, NULL, 10) & 255)};
    for (size_t index = 0; index < COUNT(limits); index++)
        if (text_ends(link->exit, limits[index]))
            exit->limit = limits[index];
    pthread_mutex_unlock(&link->lock);
    return has_exited ? 0 : lost(session, error);
}

static void kill_program(void *session, void *handle) {
    (void)handle;
    link_kill(((Container *)session)->link);
}

static int open_session(void **session, void *self, const quire_session_options *options, quire_error *error) {
    Container *container = NULL;
    int status = fleet_take(&container, self, &options->resources, error);
    *session = container;
    return status;
}

static void close_session(void *session) {
    fleet_give_back(session);
}

const quire_sandbox container_sessions = {.attest = backend_attest_by_probe,
                                          .open = open_session,
                                          .close = close_session,
                                          .files = {NULL, put, get, list, remove_path},
                                          .spawn = spawn,
                                          .wait = wait_for,
                                          .kill = kill_program};
