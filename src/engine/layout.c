#include "engine/layout.h"

#include "base/file.h"

int engine_lay_out(const char **text, Context *ctx, const Sandbox *sandbox, Package *package) {
    SCRATCH(job, ctx);
    BUFFER(bytes, ctx);
    Input input = {-1, {"docx", FAMILY_DOCUMENT, NULL}, "the document"};
    Session *session;
    Run run = {0};
    const char *pdf;
    int file;
    TRY(package_save_temporary(&input.file, package));
    TRY(session_open(&session, &job, sandbox, NULL));
    TRY(engine_convert_in(&pdf, session, &input, "pdf"));
    TRY(engine_run(&run, session, (const char *[]){"pdftotext", "-raw", pdf, "out/text.txt", NULL}));
    TRY(session_get(&file, &job, session, "out/text.txt"));
    TRY(file_read_all(&bytes, ctx, file));
    *text = buffer_keep(&bytes, ctx);
    return 0;
}
