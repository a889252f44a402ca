/* Conversion by LibreOffice. It exits 0 when it fails, so only its output is believed. */
#include "base/file.h"
#include "base/suggest.h"
#include "engine/engine.h"
#include "xlsx/xlsx.h"

static const struct {
    Family family;
    const char *extension, *filter;
} targets[] = {
    {FAMILY_WORKBOOK, "xlsx", "Calc MS Excel 2007 XML"},
    {FAMILY_WORKBOOK, "pdf", "calc_pdf_Export"},
    {FAMILY_DOCUMENT, "docx", "MS Word 2007 XML"},
    {FAMILY_DOCUMENT, "pdf", "writer_pdf_Export"},
    {FAMILY_DECK, "pptx", "Impress MS PowerPoint 2007 XML"},
    {FAMILY_DECK, "pdf", "impress_pdf_Export:{\"ExportHiddenSlides\":{\"type\":\"boolean\",\"value\":\"true\"}}"},
};

/* With no filter named, LibreOffice reads a damaged file as plain text. Each is tried in turn. */
static const struct {
    const char *format, *filter;
} sources[] = {{"xls", "MS Excel 97"},
               {"doc", "MS Word 97"},
               {"doc", "MS WinWord 6.0"},
               {"doc", "MS WinWord 5"},
               {"ppt", "MS PowerPoint 97"}};

TextList engine_targets(Context *ctx, Family family) {
    TextList extensions = {0};
    for (size_t index = 0; index < COUNT(targets); index++)
        if (targets[index].family == family && LIST_ADD(ctx, &extensions, targets[index].extension))
            break;
    return extensions;
}

int engine_run(Run *run, Session *session, const char *const *argv) {
    Context *ctx = session->ctx;
    run->argv = (TextList){0};
    run->is_own = true;
    run->timeout_ms = ctx->call->limits->engine_seconds * 1000;
    for (const char *const *word = argv; *word; word++)
        TRY(LIST_ADD(ctx, &run->argv, *word));
    int status = session_run(session, run);
    if (status == QUIRE_TIMEOUT && !context_check(ctx))
        return FAIL(ctx, status, "Split the file, or the host can raise engine_seconds under [limits].",
                    "%s was stopped after %" PRIu64 " s", argv[0], ctx->call->limits->engine_seconds);
    return status == QUIRE_NOT_FOUND
               ? FAIL(ctx, QUIRE_SANDBOX_UNAVAILABLE, "Use a sandbox that has LibreOffice and poppler.",
                      "the sandbox has no %s", argv[0])
               : status;
}

static int find_output(void *path, const quire_entry *entry) {
    return entry->kind == QUIRE_ENTRY_FILE && entry->size && text_equal(entry->path, path) ? STOP : 0;
}

static int attempt(bool *made, Session *session, const char *const paths[2], const char *source_filter,
                   const char *target) {
    const char *argv[] = {"soffice",
                          "--convert-to",
                          target,
                          "--outdir",
                          "out",
                          paths[0],
                          source_filter ? text_format(session->ctx, "--infilter=%s", source_filter) : NULL,
                          NULL};
    Run run = {0};
    TRY(engine_run(&run, session, argv));
    int status =
        session->sandbox->table.files.list(session->store, find_output, (void *)paths[1], &session->ctx->call->error);
    *made = status == STOP;
    return *made ? 0 : status;
}

int engine_convert_in(const char **out, Session *session, const Input *input, const char *to) {
    Context *ctx = session->ctx;
    const char *target = NULL;
    for (size_t index = 0; index < COUNT(targets); index++)
        if (targets[index].family == input->kind.family && text_equal(targets[index].extension, to))
            target = text_format(ctx, "%s:%s", to, targets[index].filter);
    if (!target) {
        TextList choices = engine_targets(ctx, input->kind.family);
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, suggest_hint(ctx, to, "formats that it converts to", &choices),
                    "%s is %s, which does not convert to \"%s\"", input->name, input->kind.format, to);
    }
    const char *const paths[] = {text_format(ctx, "input.%s", input->kind.format),
                                 *out = text_format(ctx, "out/input.%s", to)};
    TRY(session_put(session, paths[0], input->file));
    context_progress(ctx, "LibreOffice is opening %s", input->name);
    bool made = false, tried = false;
    for (size_t index = 0; index < COUNT(sources) && !made; index++) {
        if (!text_equal(sources[index].format, input->kind.format))
            continue;
        TRY(attempt(&made, session, paths, sources[index].filter, target));
        tried = true;
    }
    if (!tried)
        TRY(attempt(&made, session, paths, NULL, target));
    return made ? 0
                : FAIL(ctx, QUIRE_ENGINE_FAILED,
                       "It may be damaged or have a password. Open and save it in Office, or ask for another copy.",
                       "LibreOffice could not convert %s to %s", input->name, to);
}

int engine_convert(int *out, Context *ctx, const Sandbox *sandbox, const Input *input, const char *to) {
    SCRATCH(job, ctx);
    Session *session;
    const char *path;
    TRY(session_open(&session, &job, sandbox, NULL));
    TRY(engine_convert_in(&path, session, input, to));
    return session_get(out, ctx, session, path);
}

int engine_modernise(Package **out, Context *ctx, const Sandbox *sandbox, const Input *input) {
    int file;
    TRY(engine_convert(&file, ctx, sandbox, input, family_format(input->kind.family)));
    int status = package_open(out, ctx, file);
    if (status != QUIRE_CORRUPT && status != QUIRE_UNSUPPORTED_FORMAT)
        return status;
    return FAIL(ctx, QUIRE_ENGINE_FAILED, "Open and save the file in Office, or ask for another copy.",
                "LibreOffice's conversion of %s is not sound: %s", input->name, ctx->call->error.message);
}

typedef struct Calculation {
    Context *ctx;
    const Sandbox *sandbox;
} Calculation;

static int calculate(Package **out, void *payload, int copy) {
    const Calculation *job = payload;
    return engine_modernise(out, job->ctx, job->sandbox,
                            &(Input){copy, {"xlsx", FAMILY_WORKBOOK, NULL}, "the workbook"});
}

int engine_recalculate(Json *result, const Sandbox *sandbox, Package *package, bool after_edit) {
    return xlsx_recalculate(result, package, calculate, &(Calculation){package->ctx, sandbox}, after_edit);
}
