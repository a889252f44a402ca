/* quire run: starts an agent's own command with a server's config, and tells what it does by following that server's
 * log. */
#include "base/file.h"
#include "base/process.h"
#include "cli/named.h"
#include "tools/activity.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#define PLACEHOLDER "{mcp_config}"

enum { TICK_MICROSECONDS = 50000 };

typedef struct Watcher {
    Context *ctx;
    const char *path;
    int log;
    Buffer *pending;
    bool verbose;
    size_t calls, failures;
} Watcher;

static void take_events(Watcher *watcher) {
    char chunk[16 << 10];
    for (ssize_t got; (got = read(watcher->log, chunk, sizeof chunk)) > 0;)
        buffer_append(watcher->pending, (Slice){chunk, (size_t)got});
    SCRATCH(scratch, watcher->ctx);
    Slice rest = buffer_slice(watcher->pending), line;
    size_t taken = 0;
    for (; slice_split(&line, &rest, '\n') && rest.data; taken += line.size + 1) {
        Json *event;
        if (json_parse(&event, &scratch, line, "an event"))
            continue;
        watcher->calls += json_get(event, "status") != NULL;
        watcher->failures += json_get(event, "message") != NULL;
        fputs(activity_line(&scratch, event, watcher->verbose), stderr);
    }
    buffer_consume(watcher->pending, taken);
}

/* A log that is full is renamed, and a new one begun. */
static void follow(Watcher *watcher) {
    struct stat held, named;
    bool is_renamed = !fstat(watcher->log, &held) && !stat(watcher->path, &named) && held.st_ino != named.st_ino;
    take_events(watcher);
    if (!is_renamed)
        return;
    file_close(&watcher->log);
    watcher->log = open(watcher->path, O_RDONLY | O_CLOEXEC);
    take_events(watcher);
}

/* The agent has the terminal, so Ctrl-C reaches it, and quire stays to give the summary. */
static int run_agent(int *exit_status, Watcher *watcher, const TextList *argv) {
    pid_t pid;
    int status = 0;
    if ((errno = posix_spawnp(&pid, argv->items[0], NULL, NULL, (char *const *)argv->items, environ)) != 0)
        return FAIL_IO(watcher->ctx, "cannot start %s", argv->items[0]);
    signal(SIGINT, SIG_IGN);
    while (waitpid(pid, &status, WNOHANG) == 0) {
        usleep(TICK_MICROSECONDS);
        follow(watcher);
    }
    follow(watcher);
    *exit_status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    return 0;
}

static void remove_folder(void *path) {
    folder_remove_all(AT_FDCWD, path);
}

static int hand_config(TextList *argv, Watcher *watcher, const Named *named, int count, char **words) {
    Context *ctx = watcher->ctx;
    const char *folder = mkdtemp((char *)text_format(ctx, "%s/run-XXXXXX", named->folder)),
               *config = text_format(ctx, "%s/mcp.json", text_or(folder, ""));
    if (!folder)
        return FAIL_IO(ctx, "cannot write in %s", named->folder);
    TRY(context_defer(ctx, remove_folder, (void *)folder));
    watcher->path = text_format(ctx, "%s/log.jsonl", folder);
    watcher->log = open(watcher->path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    TextList server = program_serve_words(named->program);
    ADD_WORDS(&server, ctx, "--log", watcher->path);
    AUTO_CLOSE int file = open(config, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (watcher->log < 0 || !file_write_all(file, slice_of(mcp_config_json(ctx, &server))) ||
        setenv("QUIRE_MCP_CONFIG", config, true))
        return FAIL_IO(ctx, "cannot write %s", config);
    for (int at = 0; at < count; at++) {
        const char *mark = strstr(words[at], PLACEHOLDER);
        ADD_WORDS(
            argv, ctx,
            mark ? text_format(ctx, "%.*s%s%s", (int)(mark - words[at]), words[at], config, mark + strlen(PLACEHOLDER))
                 : words[at]);
    }
    return LIST_ADD(ctx, argv, NULL);
}

static int supervise(int *exit_status, Program *program, int count, char **words) {
    Context *ctx = program->ctx;
    BUFFER(pending, ctx);
    Watcher watcher = {.ctx = ctx, .pending = &pending};
    int at = 0;
    while (at < count && words[at][0] == '-' && !text_equal(words[at], "--")) {
        if (text_in(words[at], "-v --verbose"))
            watcher.verbose = ++at;
        else if (program_take_option(program, &at, count, words))
            return program_refuse_option(program, words[at], "--verbose");
    }
    at += at < count && text_equal(words[at], "--");
    if (!program->workspace || at == count)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Example: quire run --workspace draft -- my-agent --mcp-config " PLACEHOLDER,
                    "run needs --workspace and a command");
    Named named;
    TextList argv = {0};
    ChangedList changes;
    const char *before;
    TRY(named_find(&named, program, program->workspace, true));
    TRY(program_compose(program));
    TRY(named_snapshot(&before, &named));
    TRY(hand_config(&argv, &watcher, &named, count - at, words + at));
    uint64_t started = clock_ms();
    int status = run_agent(exit_status, &watcher, &argv);
    file_close(&watcher.log);
    TRY(status);
    TRY(named_changes(&changes, &named, before));
    fprintf(stderr, "\n%.1f s, %zu call(s), %zu failed, %zu file(s) touched\n", (double)(clock_ms() - started) / 1000,
            watcher.calls, watcher.failures, changes.count);
    EACH (file, &changes)
        fprintf(stderr, "%-8s %s\n", file->change, text_for_terminal(ctx, file->path));
    return 0;
}

int command_run(Program *program, int count, char **words) {
    int exit_status = 0;
    return supervise(&exit_status, program, count, words) ? program_report(program, EXIT_USAGE) : exit_status;
}
