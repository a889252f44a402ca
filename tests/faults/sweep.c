#include "base/digest.h"
#include "base/file.h"
#include "faults/faults.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct File {
    const char *path;
    Slice bytes;
} File;

typedef LIST(File) Files;

static int collect(void *files, const char *path, const struct stat *status) {
    return S_ISREG(status->st_mode)
               ? LIST_ADD(fixture.ctx, (Files *)files, (File){text_copy(fixture.ctx, path), read_file(path)})
               : 0;
}

static Files workspace_files(void) {
    Files files = {0};
    AUTO_CLOSE int root = open(fixture.options.root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    assert_int_equal(folder_walk(root, collect, &files), 0);
    LIST_SORT(&files, text_compare);
    return files;
}

static const char *described(const Files *files) {
    BUFFER(text, fixture.ctx);
    EACH (file, files)
        buffer_format(&text, "%s %.8s; ", file->path, digest_of(file->bytes).hex);
    return buffer_keep(&text, fixture.ctx);
}

static const char *workspace_now(void) {
    Files files = workspace_files();
    return described(&files);
}

static void restore(const Files *files) {
    Files present = workspace_files();
    EACH (file, &present)
        unlink(full_path(file->path));
    EACH (file, files)
        write_file(file->path, file->bytes);
    folder_remove_all(AT_FDCWD, text_format(fixture.ctx, "%s/history", fixture.options.state));
}

static int open_descriptors(void) {
    int count = 0;
    for (int file = 0; file < 128; file++)
        count += fcntl(file, F_GETFD) >= 0;
    return count;
}

/* The call after the fault clears away what that left. */
static const char *judge(const Trial *trial, const Outcome *outcome, const Files *original, const char *changed) {
    Json *result = NULL;
    if (outcome->status != KILLED && json_parse(&result, fixture.ctx, slice_of(outcome->printed), "the result"))
        return "there is no result";
    call("work_files", "{'action':'list'}");
    const char *now = workspace_now(), *message = json_string(at(result, "error"), "message", "");
    bool is_changed = text_equal(now, changed);
    if (!is_changed && !text_equal(now, described(original)))
        return text_format(fixture.ctx, "the files are neither old nor new: %s", now);
    if (!outcome->status && !is_changed)
        return "it succeeded and changed nothing";
    if (outcome->status > 0 && is_changed && !strstr(message, "was saved") && !strstr(message, "will write them"))
        return "it failed, and does not say that the files have changed";
    if (outcome->status > 0 && (!text_in(quire_status_name(outcome->status), trial->code) || !strchr(message, ' ') ||
                                !*text_at(result, "error/hint")))
        return "the error does not name the cause and a remedy";
    if (!is_changed && (!json_boolean(attempt(trial->tool, "%s", trial->arguments), "ok", false) ||
                        !text_equal(workspace_now(), changed)))
        return "the next call does not work";
    EACH (file, original) {
        if (strstr(changed, described(&(Files){file, 1, 1})))
            continue;
        attempt("work_history", "{'path':'%s','restore':-1}", file->path);
        if (!file_exists(file->path) || !slice_equal(read_file(file->path), file->bytes))
            return "the history does not undo it";
    }
    return NULL;
}

void sweep(const Trial *trial) {
    Files original = workspace_files();
    call(trial->tool, "%s", trial->arguments);
    const char *changed = workspace_now();
    assert_string_not_equal(changed, described(&original));
    restore(&original);
    Outcome clean = trial->run(trial, 0);
    quire_free(clean.printed);
    assert_int_equal(clean.status, 0);
    size_t stride = getenv("QUIRE_ALL_FAULTS") ? 1 : clean.steps / trial->sample + 1, tried = 0, felt = 0, wrong = 0;
    int descriptors = open_descriptors();
    for (size_t first = 1; first <= clean.steps; first += stride, tried++) {
        Context *lasting = fixture.ctx;
        SCRATCH(scratch, lasting);
        fixture.ctx = &scratch;
        size_t step = first + random_below((uint32_t)stride);
        restore(&original);
        Outcome outcome = trial->run(trial, step);
        const char *problem =
            open_descriptors() != descriptors ? "a descriptor stays open" : judge(trial, &outcome, &original, changed);
        if (problem)
            fprintf(stderr, "step %zu: %s: %.400s\n", step, problem, text_or(outcome.printed, ""));
        descriptors = open_descriptors();
        felt += outcome.status != 0;
        wrong += problem != NULL;
        quire_free(outcome.printed);
        fixture.ctx = lasting;
    }
    printf("%s %.24s: %zu of %zu steps tried, and %zu ended the call\n", trial->tool, trial->arguments, tried,
           clean.steps, felt);
    fflush(stdout);
    assert_int_equal(wrong, 0);
    assert_true(felt > 0);
    restore(&original);
}

void sweep_edits(Trial trial) {
    static const char *const edits[][2] = {
        {"xlsx", "{'op':'insert_rows','sheet':'Plan','at':3},{'op':'set_cells','sheet':'Plan','cells':{'A3':'East',"
                 "'B3':7,'C3':{'formula':'B3*2'}}},{'op':'format_cells','sheet':'Plan','range':'B3','italic':true}"},
        {"docx", "{'op':'replace_text','find':'thirty','with':'sixty'},{'op':'insert','markdown':'- a *b*'},"
                 "{'op':'add_picture','path':'logo.png'}"},
        {"pptx", "{'op':'set_text','slide':2,'shape':'title','text':'New'},{'op':'add_slide','title':'More'}"}};
    for (size_t index = 0; index < COUNT(edits); index++) {
        const char *path = make_sample(edits[index][0]);
        trial.tool = "office_edit";
        trial.arguments = quoted("{'path':'%s','ops':[%s]}", path, edits[index][1]);
        sweep(&trial);
        unlink(full_path(path));
    }
}
