/* What office_convert takes from a file: the part that is asked for, and in an export only what a reader sees. */
#include "base/selection.h"
#include "pptx/thin.h"
#include "privacy/cell_pictures.h"
#include "privacy/contents.h"
#include "tools/tool.h"
#include "xlsx/edit/unseen.h"
#include "xlsx/export/excerpt.h"
#include "xlsx/export/snapshot.h"
#include "xlsx/names.h"
#include "xlsx/read/scan.h"

typedef struct Choice {
    ToolCall *call;
    Input copy;
    const char *to;
    bool is_export; /* It is read, and not edited further. */
    Host host;
    Edit edit; /* What an inner one starts from. */
} Choice;

static bool has_changes(const Package *package) {
    EACH (part, &package->parts)
        if ((*part)->removed || part_is_changed(*part))
            return true;
    return false;
}

static void report_left_out(const Choice *choice, const char *what, size_t count) {
    Json *result = choice->call->result, *left_out = json_get(result, "left_out");
    if (count)
        json_add_count(choice->call->ctx, left_out ? left_out : json_add_object(choice->call->ctx, result, "left_out"),
                       what, count);
}

static int open_copy(Choice *choice) {
    TRY(tool_modernise(&choice->copy, choice->call, true));
    choice->edit.calculator = choice->copy.kind.package->calculator;
    return 0;
}

/* The format's own scrub, for the space-separated kinds alone. The result says what went. */
static int remove_kinds(Choice *choice, const char *kinds) {
    static const char *const all[] = {"comments", "tracked_changes", "hidden", "metadata"};
    Context *ctx = choice->call->ctx;
    const Format *format = format_of_family(choice->copy.kind.family);
    Json *ops = json_new_array(ctx), *op = json_add_object(ctx, ops, NULL);
    Edit edit;
    json_add_string(ctx, op, "op", "scrub");
    for (size_t index = 0; index < COUNT(all); index++)
        json_add_boolean(ctx, op, all[index], text_in(all[index], kinds));
    TRY(edit_open_inner(&edit, &choice->edit, choice->copy.kind.package));
    TRY(edit_run_operations(&edit, format, ops));
    EACH_JSON (count, json_get(json_first(json_get(edit.result, "changes")), "removed"))
        report_left_out(choice, count->string, (size_t)count->valuedouble);
    return format->finish(&edit);
}

/* LibreOffice prints no hidden text, and no comment unless it is told to. */
static int choose_in_document(Choice *choice) {
    bool has_markup = json_boolean(choice->call->arguments, "markup", !choice->is_export),
         is_printed = text_starts(choice->to, "pdf");
    if ((has_markup && (is_printed || !choice->is_export)) || text_in(choice->copy.kind.format, "txt html"))
        return 0;
    TRY(open_copy(choice));
    if (!format_of_package(choice->copy.kind.package))
        return FAIL(choice->call->ctx, QUIRE_CORRUPT, "Open and save the file in Word to repair it.",
                    "%s cannot be read, so what it hides cannot be left out", choice->copy.name);
    if (is_printed)
        return remove_kinds(choice, "tracked_changes");
    if (has_markup)
        TRY(privacy_spell_markup(choice->copy.kind.package, text_equal(choice->to, "html")));
    return remove_kinds(choice, choice->is_export ? "comments tracked_changes hidden" : "comments tracked_changes");
}

/* A slide that is asked for by its number is meant, hidden or not. */
static int choose_slides(bool **out, Choice *choice, Deck *deck) {
    const Json *arguments = choice->call->arguments, *pages = json_get(arguments, "pages");
    bool takes_hidden = pages || json_boolean(arguments, "hidden", false), has_any = false;
    size_t hidden = 0;
    TRY(selection_parse(out, deck->ctx, pages, deck->slides.count, "slide"));
    for (size_t index = 0; index < deck->slides.count; index++) {
        XmlNode *root;
        TRY(part_xml(&root, deck->slides.items[index].part));
        if (!xml_boolean(root, "show", true) && !takes_hidden) {
            (*out)[index] = false;
            hidden++;
        } else if (!xml_boolean(root, "show", true) && (*out)[index] && choice->is_export) {
            xml_set(deck->ctx, root, "show", NULL);
        }
        has_any |= (*out)[index];
    }
    report_left_out(choice, "hidden_slides", hidden);
    if (!has_any && deck->slides.count)
        return FAIL(deck->ctx, QUIRE_INVALID_ARGUMENT, "Give hidden: true, or name slides in pages.",
                    "every slide is hidden");
    return 0;
}

static int delete_slides(Choice *choice, const Deck *deck, const bool *wanted) {
    Context *ctx = choice->call->ctx;
    Json *ops = json_new_array(ctx), *op = json_add_object(ctx, ops, NULL);
    json_add_string(ctx, op, "op", "delete_slide");
    for (size_t index = 0; index < deck->slides.count; index++)
        if (!wanted[index])
            json_add_count(ctx, json_array_at(ctx, op, "slide"), NULL, index + 1);
    if (!json_get(op, "slide"))
        return 0;
    TRY(tool_edit_package(choice->call, deck->package, FAMILY_DECK, json_new_object(ctx), ops));
    EACH_BELOW (section, deck->root, "p14:section") /* Its name tells of the slides that it had. */
        if (!xml_find(section, "p14:sldId"))
            xml_set(ctx, section, "name", "Section");
    return privacy_drop_leftovers(&(Edit){.ctx = ctx, .package = deck->package, .original = choice->copy.file});
}

static int finish_web_page(Choice *choice) {
    size_t unshown = 0;
    Deck *deck;
    Unlisted unlisted;
    TRY(remove_kinds(choice, "comments hidden"));
    TRY(deck_open(&deck, choice->copy.kind.package));
    TRY(deck_count_unlisted(&unlisted, deck));
    report_left_out(choice, "backgrounds", unlisted.backgrounds);
    report_left_out(choice, "artwork", unlisted.artwork);
    report_left_out(choice, "controls", unlisted.controls);
    TRY(tool_lift_figures(&unshown, choice->call, choice->copy.kind.package));
    report_left_out(choice, "pictures", unshown);
    return 0;
}

/* In a PDF the slides keep their numbers, as when PowerPoint prints some. Notes and comments are in none. */
static int choose_in_deck(Choice *choice, Input *input) {
    bool is_printed = text_starts(choice->to, "pdf") || text_equal(choice->to, "txt"), *wanted;
    Deck *deck;
    if (!choice->is_export && !json_peek(choice->call->arguments, "pages"))
        return 0;
    TRY(open_copy(choice));
    TRY(deck_open(&deck, choice->copy.kind.package));
    TRY(choose_slides(&wanted, choice, deck));
    if (text_in(choice->to, "txt html")) {
        TRY(deck_recode_symbols(deck));
        TRY(deck_spell_marks(deck, text_equal(choice->to, "txt")));
    }
    if (text_equal(choice->to, "html"))
        TRY(deck_type_numbers(deck, wanted));
    if (!is_printed) {
        TRY(delete_slides(choice, deck, wanted));
        return choice->is_export ? finish_web_page(choice) : 0;
    }
    if (memchr(wanted, false, deck->slides.count))
        input->pages = choice->copy.pages = selection_text(deck->ctx, wanted, deck->slides.count);
    /* An older deck is drawn best from itself. */
    if (!input->kind.package) {
        choice->copy.kind.package = NULL;
        return 0;
    }
    TRY(deck_empty_other_slides(deck, wanted));
    return deck_drop_unseen_shapes(deck);
}

/* The workbook's own traces say much of the sheets that have gone. */
static int cut_excerpt(Choice *choice, const char *sheet, const Range *range) {
    Context *ctx = choice->call->ctx;
    Package *package = choice->copy.kind.package;
    Json *op = json_new_object(ctx);
    /* A web page shows none in any case, and its rules may read them. */
    bool keeps_hidden = choice->is_export || json_boolean(choice->call->arguments, "hidden", false);
    size_t hidden = 0;
    ExcerptLosses lost;
    Edit edit;
    if (range && !choice->is_export)
        TRY(xlsx_require_values(package, sheet, *range));
    TRY(range ? xlsx_keep_only_values(&(bool){false}, package)
              : xlsx_keep_own_formulas(package, sheet, keeps_hidden, !choice->is_export));
    TRY(edit_open_inner(&edit, &choice->edit, package));
    TRY(xlsx_cut_excerpt(&lost, &edit, sheet, range));
    report_left_out(choice, "validations", choice->is_export ? 0 : lost.validations);
    report_left_out(choice, "conditional_formats", lost.conditional_formats);
    report_left_out(choice, "links", lost.links);
    report_left_out(choice, "sparklines", lost.sparklines);
    if (!keeps_hidden)
        TRY(workbook_clear_hidden_cells(&hidden, edit.model, "give hidden: true"));
    report_left_out(choice, "hidden_cells", hidden);
    json_add_boolean(ctx, op, "comments", false);
    json_add_boolean(ctx, op, "hidden", false);
    TRY(privacy_scrub(&edit, op, json_new_object(ctx), tool_cropper(choice->call)));
    return workbook_sweep_cell_pictures(edit.model);
}

/* What prints is drawn with the other sheets hidden, since its charts and rules may read them. */
static int choose_in_workbook(Choice *choice) {
    const char *name = json_string(choice->call->arguments, "sheet", NULL),
               *cells = json_string(choice->call->arguments, "range", NULL);
    Workbook *book;
    Sheet *sheet = NULL;
    Range range = WHOLE_SHEET;
    if (!name && !cells && !choice->is_export)
        return 0;
    TRY(open_copy(choice));
    TRY(workbook_open(&book, choice->copy.kind.package));
    if (!name && !cells) {
        /* LibreOffice prints a hidden sheet that has a print area. */
        EACH_NAME (area, book)
            if (text_starts(xml_get(area, "name"), "_xlnm.Print_") && name_scope(book, area) &&
                !text_equal(sheet_state(name_scope(book, area)), "visible"))
                xml_remove(area);
        return 0;
    }
    TRY(workbook_choose(&sheet, &range, book, name, cells, true));
    if (!sheet || (cells && !sheet->has_cells))
        return FAIL(book->ctx, QUIRE_INVALID_ARGUMENT, "Name a worksheet.", "there are no cells to take a range of");
    if (!text_starts(choice->to, "pdf"))
        return cut_excerpt(choice, sheet->name, cells ? &range : NULL);
    workbook_show_only(book, sheet, cells ? &range : NULL);
    return 0;
}

int tool_choose_content(Input *input, ToolCall *call, const char *to) {
    Choice choice = {call, *input, to, text_in(to, "pdf pdfa txt html"), tool_host(call), {.ctx = call->ctx}};
    choice.edit.host = &choice.host;
    if (input->kind.family == FAMILY_DOCUMENT)
        TRY(choose_in_document(&choice));
    else if (input->kind.family == FAMILY_DECK)
        TRY(choose_in_deck(&choice, input));
    else if (input->kind.family == FAMILY_WORKBOOK)
        TRY(choose_in_workbook(&choice));
    if (!choice.copy.kind.package || !has_changes(choice.copy.kind.package))
        return 0;
    *input = choice.copy;
    return tool_repack(input);
}
