#include "pptx/pptx.h"

#include "format/properties.h"
#include "pptx/edit/edit.h"
#include "pptx/read/read.h"

#define LIST_OPERATION(name) {#name, pptx_##name},
static const Operation operations[] = {DECK_OPERATIONS(LIST_OPERATION){"set_properties", properties_set}, {NULL, NULL}};

static int open_deck(Edit *edit) {
    Editor *editor = edit->model = NEW(edit->ctx, Editor);
    NEED(editor);
    *editor = (Editor){.ctx = edit->ctx, .edit = edit, .metrics = metrics_new(edit->ctx)};
    TRY(deck_open(&editor->deck, edit->package));
    editor->last_slide_id = xml_greatest(xml_child(editor->deck->root, "p:sldIdLst"), "p:sldId", "id", 255);
    /* The second slide, since a cover often has a master of its own. */
    Part *layout;
    size_t count = editor->deck->slides.count;
    TRY(part_related(&layout, count ? editor->deck->slides.items[count > 1].part : NULL, "slideLayout"));
    return part_related(&editor->master, layout, "slideMaster");
}

static int finish_deck(Edit *edit) {
    return links_finish(edit->model);
}

const Format pptx_format = {.name = "pptx",
                            .read = deck_read,
                            .open = open_deck,
                            .generate = pptx_generate,
                            .finish = finish_deck,
                            .operations = operations};
