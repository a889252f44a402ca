/* The document's readers, and its operations on what they read. */
#include "fuzz/fuzz.h"

static void prepare(void) {
    static const char *const readings[] = {
        "office_parse {'path':'input.docx'}",
        "office_parse {'path':'input.docx','view':'json'}",
        "office_parse {'path':'input.docx','view':'outline'}",
        "office_parse {'path':'input.docx','find':'o'}",
        "text_analyze {'path':'input.docx'}",
        "office_diff {'before':'sample.docx','after':'input.docx','redline':'tmp/red.docx'}",
        "office_edit {'path':'sample.docx','dry_run':true,'ops':[{'op':'append_document','path':'input.docx'}]}",
        "office_check {'path':'input.docx'}",
        "office_diff {'before':'sample.docx','after':'input.docx'}",
        NULL};
    parts_prepare("docx", readings);
}

const Target target = {prepare, parts_run, parts_mutate};
