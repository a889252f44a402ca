/* A sandbox that runs nothing and answers from the input: a choice of job, what programs print, a form feed, and what
 * files hold. What is printed is also its attestation, and its listing: a line for each entry, with a letter first. */
#include "base/file.h"
#include "fuzz/fuzz.h"

#include <stdlib.h>

#define ATTESTATION                                                                                          \
    "{'workspace_coherent':true,'filesystem_isolated':true,'network_isolated':true,'process_isolated':true," \
    "'privilege_isolated':true,'egress_restricted':true,'evidence':{'network_isolated':'lo'}}"

enum { ATTEST, INVENTORY, EXEC, DRAW, TEXT, RECALC, JOBS };

static size_t job;
static Slice printed, content, workbook;

static int attest(char **json, void *self, quire_error *error) {
    (void)self, (void)error;
    *json = strdup(job == ATTEST ? slice_copy(fixture.ctx, printed) : quoted(ATTESTATION));
    return 0;
}

static int open_session(void **session, void *self, const quire_session_options *options, quire_error *error) {
    (void)self, (void)options, (void)error;
    *session = &job;
    return 0;
}

static void close_session(void *session) {
    (void)session;
}

static int put(void *store, const quire_entry *entry, int source, quire_error *error) {
    (void)store, (void)entry, (void)source, (void)error;
    return 0;
}

static int get(void *store, const char *path, int sink, uint64_t max_bytes, quire_error *error) {
    (void)store, (void)path, (void)max_bytes, (void)error;
    return file_write_all(sink, content) ? 0 : QUIRE_IO;
}

static int list(void *store, quire_entry_visitor visit, void *payload, quire_error *error) {
    (void)store, (void)error;
    for (Slice rest = job == EXEC ? printed : (Slice){0}, line; slice_split(&line, &rest, '\n') && line.size;) {
        uint8_t letter = (uint8_t)*line.data;
        TRY(visit(payload, &(quire_entry){slice_copy(fixture.ctx, slice_from(line, 1)), letter % 3, letter * 0111U,
                                          letter == 0xFF ? UINT64_MAX : content.size, letter & 4}));
    }
    return 0;
}

static int remove_file(void *store, const char *path, quire_error *error) {
    (void)store, (void)path, (void)error;
    return 0;
}

static int stream_of(Slice bytes) {
    int file;
    assert_int_equal(file_temporary_with(&file, fixture.ctx, bytes), 0);
    lseek(file, 0, SEEK_SET);
    return dup(file);
}

static int spawn(quire_process *process, void *session, const quire_command *command, quire_error *error) {
    (void)command, (void)error;
    *process = (quire_process){session, stream_of((Slice){0}), stream_of(printed), stream_of(printed)};
    return 0;
}

static int wait_for(quire_exit *exit, void *session, void *handle, int timeout_ms, quire_error *error) {
    (void)session, (void)handle, (void)timeout_ms, (void)error;
    *exit = (quire_exit){.code = slice_starts(printed, "!") ? 77 : 0};
    return 0;
}

static void kill_program(void *session, void *handle) {
    (void)session, (void)handle;
}

static void prepare(void) {
    static const quire_sandbox sandbox = {QUIRE_SANDBOX_VERSION,
                                          "fuzz",
                                          NULL,
                                          attest,
                                          open_session,
                                          close_session,
                                          {NULL, put, get, list, remove_file},
                                          spawn,
                                          wait_for,
                                          kill_program,
                                          NULL};
    workbook = read_file(make_sample("xlsx"));
    const char *sheet = read_part("sample.xlsx", "xl/worksheets/sheet1.xml");
    seed(CHOICES(ATTEST), slice_of(quoted(ATTESTATION)));
    seed(CHOICES(INVENTORY), slice_of("programs=sh\npython=3.11\nfonts=A\npython_modules=b\nlibreoffice=7\n"));
    seed(CHOICES(EXEC), slice_of("dout\nfout/a.txt\nelink\nf../b\nf.git/c\nfin.xlsx\n\fPK"));
    seed(CHOICES(EXEC), slice_of("!\nquire-policy: MemoryError"));
    seed(CHOICES(DRAW), slice_of("Pages: 2\nPage 1 size: 612 x 792 pts\n\fP6\n2 2\n255\nabcdefghijkl"));
    seed(CHOICES(TEXT), slice_of("Pages: 2\n\fone\n\ftwo é\f"));
    seed(CHOICES(RECALC, '\f'), slice_of(sheet));
    seed(CHOICES(RECALC, '\f'),
         slice_of(
             quoted("%.*s<sheetData><row r='2'><c r='C2'><f>B2*0.2</f><v>24</v></c></row><row r='3'><c r='D3' t='e'>"
                    "<f>A1</f><v>#NAME?</v></c></row></sheetData></worksheet>",
                    (int)(strstr(sheet, "<sheetData") - sheet), sheet)));
    fixture.options.sandbox = &sandbox;
}

static int refuse_strays(void *payload, const char *path, const struct stat *status) {
    (void)payload, (void)status;
    REQUIRE(text_in(path, "root state"), "%s was written outside the workspace", path);
    return SKIP_FOLDER;
}

static void run(Context *ctx, Slice input) {
    static const char *const calls[JOBS][2] = {{"work_info", "{}"},
                                               {"work_info", "{}"},
                                               {"work_exec", "{'file':'true'}"},
                                               {"office_render", "{'path':'in.pdf','contact_sheet':true}"},
                                               {"office_parse", "{'path':'in.pdf','view':'json'}"},
                                               {"office_recalc", "{'path':'in.xlsx'}"}};
    job = take_choice(&input, JOBS);
    content = input;
    slice_split(&printed, &content, '\f');
    folder_remove_all(AT_FDCWD, fixture.options.root);
    folder_remove_all(AT_FDCWD, fixture.options.state);
    write_file("in.pdf", slice_of("%PDF-1.4\n"));
    write_file("in.xlsx", workbook);
    if (job == RECALC) {
        replace_part_bytes("back.xlsx", workbook, "xl/worksheets/sheet1.xml", content);
        content = read_file("back.xlsx");
    }
    recompose();
    if (!fuzz_call(NULL, calls[job][0], quoted("%s", calls[job][1])) && job == RECALC)
        require_well_formed("in.xlsx");
    AUTO_CLOSE int home = open(fixture.home, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    folder_walk(home, refuse_strays, ctx);
}

static void mutate(Buffer *out, Context *ctx, Slice input) {
    if (!slice_starts(input, (const char[]){RECALC, '\f', 0}))
        return;
    buffer_append(out, (Slice){input.data, 2});
    mutate_xml(out, ctx, slice_from(input, 2));
}

const Target target = {prepare, run, mutate};
