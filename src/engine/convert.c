/* Conversion by LibreOffice. It exits 0 when it fails, so only its output is believed. */
#include "base/digest.h"
#include "base/file.h"
#include "base/process.h"
#include "base/selection.h"
#include "base/suggest.h"
#include "base/unicode.h"
#include "engine/engine.h"
#include "engine/worker.h"
#include "pptx/thin.h"
#include "xlsx/xlsx.h"

#define OPTION(name, type, value) "\"" name "\":{\"type\":\"" type "\",\"value\":\"" value "\"}"
#define ON(name) OPTION(name, "boolean", "true")
#define OFF(name) OPTION(name, "boolean", "false")
#define PLACES ON("ExportBookmarksToPDFDestination")
#define ARCHIVAL OPTION("SelectPdfVersion", "long", "2")
/* What soffice takes from its settings when it is given no option. With any option they are not
 * read: comments would be in the PDF, form fields missing from its pictures, and links would name /workspace. */
#define USUAL ON("UseTaggedPDF") "," OFF("ExportNotes") "," OFF("ExportFormFields") "," ON("ExportLinksRelativeFsys")
#define SHOWN_SLIDES USUAL "," OFF("ExportHiddenSlides")

typedef struct Target {
    Family family;
    const char *name, *filter, *options;
} Target;

static const Target targets[] = {
    {FAMILY_WORKBOOK, "xlsx", "Calc MS Excel 2007 XML", ""},
    {FAMILY_WORKBOOK, "pdf", "calc_pdf_Export", "{" USUAL "}"},
    {FAMILY_WORKBOOK, "pdfa", "calc_pdf_Export", "{" USUAL "," ARCHIVAL "}"},
    {FAMILY_WORKBOOK, "ods", "calc8", ""},
    {FAMILY_WORKBOOK, "xls", "MS Excel 97", ""},
    {FAMILY_WORKBOOK, "html", "HTML (StarCalc)", "EmbedImages"},
    {FAMILY_DOCUMENT, "docx", "MS Word 2007 XML", ""},
    {FAMILY_DOCUMENT, "pdf", "writer_pdf_Export", "{" USUAL "}"},
    {FAMILY_DOCUMENT, "pdfa", "writer_pdf_Export", "{" USUAL "," ARCHIVAL "}"},
    {FAMILY_DOCUMENT, "pdf+comments", "writer_pdf_Export", "{" USUAL "," ON("ExportNotesInMargin") "}"},
    {FAMILY_DOCUMENT, "pdf+places", "writer_pdf_Export", "{" USUAL "," PLACES "}"},
    {FAMILY_DOCUMENT, "pdf+comments+places", "writer_pdf_Export",
     "{" USUAL "," ON("ExportNotesInMargin") "," PLACES "}"},
    {FAMILY_DOCUMENT, "odt", "writer8", ""},
    {FAMILY_DOCUMENT, "doc", "MS Word 97", ""},
    {FAMILY_DOCUMENT, "rtf", "Rich Text Format", ""},
    {FAMILY_DOCUMENT, "html", "HTML (StarWriter)", "EmbedImages"},
    {FAMILY_DOCUMENT, "txt", "Text (encoded)", "UTF8"},
    {FAMILY_DECK, "pptx", "Impress MS PowerPoint 2007 XML", ""},
    {FAMILY_DECK, "pdf", "impress_pdf_Export", "{" USUAL "," ON("ExportHiddenSlides") "}"},
    {FAMILY_DECK, "pdfa", "impress_pdf_Export", "{" USUAL "," ON("ExportHiddenSlides") "," ARCHIVAL "}"},
    {FAMILY_DECK, "odp", "impress8", ""},
    {FAMILY_DECK, "ppt", "MS PowerPoint 97", ""},
    {FAMILY_DECK, "html", "impress_html_Export", ""},
    {FAMILY_PICTURE, "pdf", "draw_pdf_Export", "{" USUAL "}"},
};

/* With no filter named, LibreOffice reads a damaged file as plain text. Each is tried in turn. */
static const Target sources[] = {
    {FAMILY_WORKBOOK, "xls", "MS Excel 97", ""},
    {FAMILY_WORKBOOK, "html", "HTML (StarCalc)", ""},
    {FAMILY_WORKBOOK, "xml", "MS Excel 2003 XML Orcus", ""},
    {FAMILY_DOCUMENT, "doc", "MS Word 97", ""},
    {FAMILY_DOCUMENT, "doc", "MS WinWord 6.0", ""},
    {FAMILY_DOCUMENT, "doc", "MS WinWord 5", ""},
    {FAMILY_DOCUMENT, "html", "HTML (StarWriter)", ""},
    {FAMILY_DOCUMENT, "txt", "Text (encoded):UTF8", ""},
    {FAMILY_DECK, "ppt", "MS PowerPoint 97", ""},
};

static const Target *find_target(Family family, const char *to) {
    for (size_t index = 0; index < COUNT(targets); index++)
        if (targets[index].family == family && text_equal(targets[index].name, to))
            return &targets[index];
    return NULL;
}

int engine_check_target(Context *ctx, const Input *input, const char *to) {
    TextList choices = {0};
    if (find_target(input->kind.family, to))
        return 0;
    for (size_t index = 0; index < COUNT(targets); index++)
        if (targets[index].family == input->kind.family && !strchr(targets[index].name, '+'))
            TRY(LIST_ADD(ctx, &choices, targets[index].name));
    if (input->kind.family == FAMILY_PDF)
        ADD_WORDS(&choices, ctx, "docx", "xlsx", "csv");
    if (input->kind.family != FAMILY_DOCUMENT && input->kind.family != FAMILY_PICTURE)
        TRY(LIST_ADD(ctx, &choices, input->kind.family == FAMILY_WORKBOOK ? "csv" : "txt"));
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT, suggest_hint(ctx, to, "formats that it converts to", &choices),
                "%s is %s, which does not convert to \"%s\"", input->name, input->kind.format, text_brief(ctx, to, 40));
}

typedef struct Conversion {
    int file;
    const char *from, *source_filter; /* An extension; a filter or NULL. */
    const char *to, *filter, *options;
    const char *stem; /* The file's name less its extension, which a field or a header may print. */
} Conversion;

/* A name that is safe as a file's, and as a word of a command or of a job's line. */
static const char *stem_of(Context *ctx, const char *path) {
    enum { LONGEST_STEM = 200 };
    const char *name = text_after_last(path, '/'), *dot = strrchr(name, '.');
    char *stem = (char *)slice_copy(ctx, utf8_head(dot ? slice_between(name, dot) : slice_of(name), LONGEST_STEM));
    for (char *at = stem; *at; at++)
        if ((uint8_t)*at < ' ' || *at == '\\')
            *at = ' ';
    return *stem ? stem : "input";
}

/* `*out` stays -1 when LibreOffice made nothing. A file that needs a filter named may be anything, and is left to
 * soffice. */
static int attempt(int *out, Context *ctx, const Engine *engine, const Conversion *job) {
    int status =
        job->source_filter || !text_in(job->to, "pdf xlsx")
            ? STOP
            : worker_do(out, ctx, engine, "LibreOffice", job->file,
                        (const char *[]){"convert", job->stem, job->from, job->to, job->filter, job->options, NULL});
    if (status != STOP)
        return status;
    SCRATCH(scratch, ctx);
    Session *session;
    Run run = {0};
    const char *input = text_format(ctx, "%s.%s", job->stem, job->from);
    const char *argv[] = {"soffice",
                          "--convert-to",
                          text_format(ctx, "%s:%s%s%s", job->to, job->filter, *job->options ? ":" : "", job->options),
                          "--outdir",
                          "out",
                          text_format(ctx, "./%s", input),
                          job->source_filter ? text_format(ctx, "--infilter=%s", job->source_filter) : NULL,
                          NULL};
    TRY(session_open(&session, &scratch, engine->sandbox, NULL));
    TRY(session_put(session, input, job->file));
    TRY(engine_run(&run, session, "soffice", argv));
    status = session_get(out, ctx, session, text_format(ctx, "out/%s.%s", job->stem, job->to));
    *out = status || !file_size(*out) ? -1 : *out;
    return status == QUIRE_NOT_FOUND ? 0 : status;
}

/* Layouts that no slide uses are most of the time that LibreOffice takes to open a short deck. */
static int thin_for_pdf(Deck *deck, const char *pages) {
    bool *printed;
    TRY(selection_parse(&printed, deck->ctx, pages ? json_new_string(deck->ctx, pages) : NULL, deck->slides.count,
                        "slide"));
    TRY(deck_drop_unused_layouts(deck));
    TRY(deck_adopt_placeholders(deck));
    TRY(deck_show_chart_fallbacks(deck));
    TRY(deck_recode_symbols(deck));
    return deck_number_links(&(bool){false}, deck, printed);
}

/* Gives the job a copy that suits LibreOffice. A deck that quire cannot read goes as it is. */
static int prepare_deck(Conversion *job, Context *ctx, const Input *input, const Target *target) {
    SCRATCH(scratch, ctx);
    Package *package;
    Deck *deck;
    int copy;
    bool is_changed = true, is_pdf = text_equal(job->to, "pdf");
    TRY(file_temporary(&copy, ctx));
    if (package_open(&package, &scratch, job->file) || deck_open(&deck, package))
        return context_check(ctx);
    int status;
    if (is_pdf)
        status = thin_for_pdf(deck, input->pages);
    else if (text_equal(job->to, "html"))
        status = deck_anchor_links(&is_changed, deck);
    else
        status = deck_number_links(&is_changed, deck, NULL);
    if (status || !is_changed || package_save(package, copy))
        return context_check(ctx);
    job->file = copy;
    /* The slides that are not wanted are hidden now. With a range of pages, bookmarks would lead to the wrong ones. */
    if (is_pdf && input->pages)
        job->options = text_equal(target->name, "pdfa") ? "{" SHOWN_SLIDES "," ARCHIVAL "}" : "{" SHOWN_SLIDES "}";
    return context_check(ctx);
}

/* LibreOffice starts each slide with one h1, titled or not, and gives it nothing that a link could lead to. */
static int anchor_slides(int *file, Context *ctx) {
    static const char heading[] = "<h1", link[] = "<a href=\"" SLIDE_SCHEME;
    BUFFER(page, ctx);
    BUFFER(anchored, ctx);
    size_t number = 0;
    TRY(file_read_all(&page, ctx, *file));
    for (const char *at = buffer_text(&page); *at;) {
        if (*at == '<' && text_starts(at, heading)) {
            buffer_format(&anchored, "%s id=\"slide-%zu\"", heading, ++number);
            at += strlen(heading);
        } else if (*at == '<' && text_starts(at, link)) {
            buffer_add(&anchored, "<a href=\"#slide-");
            at += strlen(link);
        } else {
            buffer_put(&anchored, *at++);
        }
    }
    TRY(context_check(ctx));
    return file_temporary_with(file, ctx, buffer_slice(&anchored));
}

static int convert_afresh(int *out, Context *ctx, const Engine *engine, const Input *input, const Target *target) {
    Conversion job = {input->file,
                      input->kind.format,
                      NULL,
                      text_starts(target->name, "pdf") ? "pdf" : target->name,
                      target->filter,
                      target->options,
                      stem_of(ctx, input->name)};
    if (input->pages)
        job.options = text_format(ctx, "{" OPTION("PageRange", "string", "%s") ",%s", input->pages, job.options + 1);
    context_progress(ctx, "LibreOffice is opening %s", input->name);
    if (input->kind.family == FAMILY_DECK && input->kind.package)
        TRY(prepare_deck(&job, ctx, input, target));
    if (input->kind.family == FAMILY_WORKBOOK && text_equal(input->kind.format, "html"))
        TRY(engine_mark_text_cells(&job.file, ctx));
    *out = -1;
    for (size_t index = 0; index < COUNT(sources) && *out < 0; index++) {
        if (sources[index].family != input->kind.family || !text_equal(sources[index].name, input->kind.format))
            continue;
        job.source_filter = sources[index].filter;
        TRY(attempt(out, ctx, engine, &job));
    }
    if (!job.source_filter)
        TRY(attempt(out, ctx, engine, &job));
    if (*out >= 0 && input->kind.family == FAMILY_DECK && text_equal(job.to, "html"))
        return anchor_slides(out, ctx);
    if (*out < 0 && input->kind.has_password)
        return FAIL(ctx, QUIRE_ENCRYPTED, "Give its password as password.", "%s is encrypted with a password",
                    input->name);
    return *out >= 0 ? 0
                     : FAIL(ctx, QUIRE_ENGINE_FAILED,
                            "It may be damaged: open and save it in Office, or ask for another copy. One with hundreds "
                            "of embedded objects may need more sandbox_memory_bytes.",
                            "LibreOffice could not convert %s to %s", input->name, job.to);
}

int engine_convert(int *out, Context *ctx, const Engine *engine, const Input *input, const char *to) {
    Digest digest;
    TRY(engine_check_target(ctx, input, to));
    TRY(digest_of_file(&digest, ctx, input->file));
    const char *variant = text_format(ctx, "%s/%s", stem_of(ctx, input->name), text_or(input->pages, ""));
    const char *key = text_format(ctx, "%.40s-%.16s-%s-%s%d.%s", digest.hex, digest_of(slice_of(variant)).hex,
                                  engine->mark, input->kind.format, input->kind.family, to);
    if (engine->sandbox->present && cache_find(out, ctx, engine, key))
        return 0;
    TRY(convert_afresh(out, ctx, engine, input, find_target(input->kind.family, to)));
    cache_store(ctx, engine, key, *out);
    return 0;
}

static int open_converted(Package **out, Context *ctx, int file, const Input *input) {
    int status = package_open(out, ctx, file);
    if (status != QUIRE_CORRUPT && status != QUIRE_UNSUPPORTED_FORMAT)
        return status;
    return FAIL(ctx, QUIRE_ENGINE_FAILED, "Open and save the file in Office, or ask for another copy.",
                "LibreOffice's conversion of %s is not sound: %s", input->name, ctx->call->error.message);
}

int engine_modernise(Package **out, Context *ctx, const Engine *engine, const Input *input) {
    int file;
    TRY(engine_convert(&file, ctx, engine, input, family_format(input->kind.family)));
    TRY(open_converted(out, ctx, file, input));
    return input->kind.family == FAMILY_WORKBOOK ? xlsx_tidy_converted(*out) : 0;
}

/* Never from the cache: NOW and RAND give another value each time. */
int engine_calculate(Package **out, Context *ctx, const Engine *engine, int workbook) {
    const Input input = {
        .file = workbook, .kind = {.format = "xlsx", .family = FAMILY_WORKBOOK}, .name = "the workbook"};
    int file;
    TRY(convert_afresh(&file, ctx, engine, &input, find_target(FAMILY_WORKBOOK, "xlsx")));
    return open_converted(out, ctx, file, &input);
}
