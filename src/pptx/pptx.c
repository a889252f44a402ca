#include "pptx/pptx.h"

#include "drawing/length.h"
#include "drawing/link.h"
#include "format/properties.h"
#include "pptx/edit/edit.h"
#include "pptx/read/read.h"

static const Operation operations[] = {
    {"add_slide", pptx_add_slide},
    {"duplicate_slide", pptx_duplicate_slide},
    {"move_slide", pptx_move_slide},
    {"delete_slide", pptx_delete_slide},
    {"copy_slides", pptx_copy_slides},
    {"apply_template", pptx_apply_template},
    {"set_slide", pptx_set_slide},
    {"set_section", pptx_set_section},
    {"set_footer", pptx_set_footer},
    {"set_theme", pptx_set_theme},
    {"set_text", pptx_set_text},
    {"set_segments", pptx_set_segments},
    {"add_shape", pptx_add_shape},
    {"add_connector", pptx_add_connector},
    {"add_picture", pptx_add_picture},
    {"add_table", pptx_add_table},
    {"add_chart", pptx_add_chart},
    {"add_diagram", pptx_add_diagram},
    {"animate", pptx_animate},
    {"set_shape", pptx_set_shape},
    {"arrange_shapes", pptx_arrange_shapes},
    {"group_shapes", pptx_group_shapes},
    {"ungroup_shapes", pptx_ungroup_shapes},
    {"delete_shape", pptx_delete_shape},
    {"replace_picture", pptx_replace_picture},
    {"set_table", pptx_set_table},
    {"set_chart", pptx_set_chart},
    {"set_chart_data", pptx_set_chart_data},
    {"refresh_data", pptx_refresh_data},
    {"add_comment", pptx_add_comment},
    {"delete_comments", pptx_delete_comments},
    {"replace_text", pptx_replace_text},
    {"fill", pptx_fill},
    {"scrub", pptx_scrub},
    {"set_properties", properties_set},
    {NULL, NULL},
};

static int open_deck(Edit *edit) {
    DeckEditor *editor = edit->model = NEW(edit->ctx, DeckEditor);
    NEED(editor);
    *editor = (DeckEditor){.ctx = edit->ctx, .edit = edit, .metrics = metrics_new(edit->ctx)};
    TRY(deck_open(&editor->deck, edit->package));
    editor->last_slide_id = xml_greatest(xml_child(editor->deck->root, "p:sldIdLst"), "p:sldId", "id", 255);
    editor->steady_slides = editor->deck->slides.count;
    /* The second slide, since a cover often has a master of its own. */
    Part *layout;
    size_t count = editor->deck->slides.count;
    TRY(part_related(&layout, count ? editor->deck->slides.items[count > 1].part : NULL, "slideLayout"));
    return part_related(&editor->master, layout, "slideMaster");
}

static int finish_deck(Edit *edit) {
    connectors_finish(edit->model);
    TRY(themes_follow(edit->model));
    TRY(echoes_follow(edit->model));
    TRY(twins_follow(edit->model));
    TRY(misfits_report(edit->model));
    TRY(slides_renumber(edit->model));
    shares_respell(edit->package);
    return links_finish(edit->model);
}

int pptx_expect_changes(Edit *edit) {
    static const char pages[] =
        DECK_TYPE("slide") " " DECK_TYPE("notesSlide") " " DECK_TYPE("slideLayout") " " DECK_TYPE("slideMaster");
    EACH (part, &edit->package->parts)
        if (!(*part)->removed && text_in(part_content_type(*part), pages))
            TRY(twins_note_part(edit->model, *part));
    return 0;
}

const Format pptx_format = {.name = "pptx",
                            .read = deck_read,
                            .open = open_deck,
                            .generate = pptx_generate,
                            .finish = finish_deck,
                            .operations = operations,
                            .follow_move = data_links_move};
