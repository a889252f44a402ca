/* The deck's readers, and its operations on what they read. */
#include "fuzz/fuzz.h"

static void prepare(void) {
    static const char *const readings[] = {
        "office_parse {'path':'input.pptx'}",
        "office_parse {'path':'input.pptx','view':'json'}",
        "office_parse {'path':'input.pptx','view':'outline'}",
        "office_parse {'path':'input.pptx','find':'o'}",
        "office_generate {'path':'tmp/b.pptx','overwrite':true,'template':'input.pptx','markdown':'# A\\n## B\\n- c'}",
        "office_edit {'path':'sample.pptx','dry_run':true,'ops':[{'op':'copy_slides','from':'input.pptx'}]}",
        "office_check {'path':'input.pptx'}",
        "office_diff {'before':'sample.pptx','after':'input.pptx'}",
        NULL};
    parts_prepare("pptx", readings);
}

const Target target = {prepare, parts_run, parts_mutate};
