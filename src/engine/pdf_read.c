/* A PDF's content in reading order, by the scripts in reader/. */
#include "base/digest.h"
#include "base/file.h"
#include "engine/engine.h"

static const char FILES[] = "read_pdf.py blocks.py flow.py layout.py show.py tables.py tagged.py words.py";

static int parse(Json **out, Context *ctx, int file) {
    BUFFER(text, ctx);
    TRY(file_read_all(&text, ctx, file));
    TRY(json_parse(out, ctx, buffer_slice(&text), "what the sandbox read in the PDF"));
    EACH_JSON (page, json_get(*out, "pages"))
        if (json_boolean(page, "ocr", false))
            context_warn(ctx, "ocr",
                         "Some pages are scans, and were read by OCR, which can mistake a digit. Check what "
                         "matters with office_render.");
    return 0;
}

int pdf_read(Json **out, Map *pictures, Context *ctx, const Pdf *pdf, const char *wanted, const bool *pages) {
    SCRATCH(scratch, ctx);
    BUFFER(numbers, ctx);
    Digest digest;
    int file;
    for (size_t index = 0; index < pdf->pages; index++)
        if (!pages || pages[index])
            buffer_format(&numbers, "%zu ", index + 1);
    TRY(digest_of_file(&digest, ctx, pdf->file));
    const char *key = text_format(ctx, "%.40s-%.16s-%s.%s", digest.hex, digest_of(buffer_slice(&numbers)).hex,
                                  pdf->engine.mark, wanted);
    if (cache_find(&file, ctx, &pdf->engine, key))
        return parse(out, ctx, file);
    Script script = {.folder = "engine/reader", .files = FILES, .argument = wanted, .input = buffer_slice(&numbers)};
    context_progress(ctx, "Reading %s", pdf->name);
    TRY(engine_run_script(&script, &scratch, &pdf->engine, pdf->file));
    TRY(engine_check_script(&script, pdf->name));
    TRY(session_get(&file, ctx, script.session, "output"));
    TRY(parse(out, ctx, file));
    /* A scan that was not read would be, once Tesseract is installed. */
    bool is_final = !pictures;
    EACH_JSON (page, json_get(*out, "pages"))
        is_final &= json_boolean(page, "scanned", false) == json_boolean(page, "ocr", false);
    if (is_final)
        cache_store(ctx, &pdf->engine, key, file);
    EACH_JSON (name, pictures ? json_get(*out, "pictures") : NULL) {
        SCRATCH(one, ctx);
        BUFFER(bytes, ctx);
        Slice *picture = NEW(ctx, Slice);
        NEED(picture);
        TRY(session_get(&file, &one, script.session, text_or(name->valuestring, "")));
        TRY(file_read_all(&bytes, ctx, file));
        *picture = slice_keep(ctx, buffer_slice(&bytes));
        TRY(map_put(ctx, pictures, name->valuestring, picture));
    }
    return 0;
}
