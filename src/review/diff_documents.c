/* A document as items: paragraphs and tables, which hold rows of cells; then its other stories. */
#include "docx/assemble/sections.h"
#include "docx/field_numbers.h"
#include "docx/looks.h"
#include "docx/read/read.h"
#include "docx/theme.h"
#include "review/document_looks.h"
#include "review/settings.h"
#include "text/math/equation.h"
#include "text/walk.h"

enum { LIST_LEVELS = 9 };

typedef struct Count {
    Numbering *numbering;
    uint64_t latest[LIST_LEVELS]; /* Hashes of the latest number, and of those that it stands under. */
} Count;

typedef struct Gathering {
    Context *ctx;
    Document *document;
    const Numbering *numbering;
    Part *part;
    Items *out;
    const char *where; /* For blocks that have no id. */
    Count *count;      /* In the body. */
} Gathering;

static int add_block(void *payload, const XmlNode *node);

/* The text below a node, as if its changes were accepted. `with_numbers` adds those that fields such as AUTONUM count.
 */
static void add_text_below(Buffer *out, const XmlNode *parent, bool with_numbers) {
    EACH_CHILD (node, parent) {
        if (xml_is_any(node, "w:t w:sym w16se:symEx w:noBreakHyphen") ||
            (with_numbers && xml_is(node, "w:instrText") && xml_note(node)))
            word_add_run_child(out, node);
        else if (xml_is_any(node, "m:t a:t"))
            buffer_add(out, xml_text(node));
        else if (xml_is_any(node, "w:tab w:br w:cr w:p"))
            buffer_put(out, xml_is(node, "w:tab") ? '\t' : '\n');
        if (!xml_is_any(node, "w:pPr w:rPr w:del w:moveFrom mc:Fallback"))
            add_text_below(out, node, with_numbers);
    }
}

/* What is compared. A counted number is left out, so that a new clause is not a change to every later one. */
static void document_add_text(Buffer *out, const XmlNode *parent) {
    add_text_below(out, parent, false);
}

static const char *box_state(bool is_ticked) {
    return is_ticked ? "ticked" : "not ticked";
}

/* A form field keeps its state beside its instruction, and not in its text. */
static int describe_form_field(Item *item, Context *ctx, const XmlNode *data) {
    const XmlNode *box = xml_child(data, "w:checkBox"), *list = xml_child(data, "w:ddList");
    if (box)
        return item_add_trait(
            item, ctx, "check_box",
            box_state(word_is_on(xml_child(box, xml_child(box, "w:checked") ? "w:checked" : "w:default"))), 0);
    const XmlNode *entry = xml_child(list, "w:listEntry");
    for (int64_t index = xml_integer(xml_child(list, "w:result"), "w:val", 0); entry && index > 0; index--)
        entry = xml_next(entry, "w:listEntry");
    return entry ? item_add_trait(item, ctx, "choice", xml_get(entry, "w:val"), 0) : 0;
}

/* Word names the bookmarks of a table of contents anew each time. */
static int describe_link(Item *item, Context *ctx, const char *address, const char *anchor, const char *tip) {
    if (tip && *tip)
        TRY(item_add_trait(item, ctx, "tip", tip, 0));
    if (anchor && *anchor && !text_starts(anchor, "_Toc"))
        address = text_format(ctx, "%s#%s", address, anchor);
    return *address ? item_add_trait(item, ctx, "link", address, 0) : 0;
}

static int describe_control(Item *item, Context *ctx, const XmlNode *properties) {
    const char *name = text_or(word_value(properties, "w:alias"), text_or(word_value(properties, "w:tag"), "")),
               *lock = text_or(word_value(properties, "w:lock"), "unlocked");
    uint64_t choices = 0;
    EACH_BELOW (choice, properties, "w:listItem")
        choices = print_fold(choices, xml_fingerprint(choice));
    return item_add_trait(item, ctx, "control",
                          text_equal(lock, "unlocked") ? name : text_format(ctx, "%s (%s)", name, lock), choices);
}

/* Of a picture, a chart or a shape, with how it is cropped. */
static int describe_size(Item *item, Context *ctx, const XmlNode *extent) {
    const double emu_per_point = 12700;
    const XmlNode *crop = xml_find(extent->parent, "a:srcRect");
    return item_add_trait(item, ctx, "size",
                          text_format(ctx, "%.0f x %.0f pt", xml_number(extent, "cx", 0) / emu_per_point,
                                      xml_number(extent, "cy", 0) / emu_per_point),
                          crop && crop->attributes ? xml_fingerprint(crop) : 0);
}

static int describe_field(Item *item, Context *ctx, const Field *field) {
    const char *argument = *field_argument(field) == '\\' ? "" : field_argument(field);
    TRY(describe_form_field(item, ctx, xml_child(field->begin, "w:ffData")));
    if (field_is(field, "HYPERLINK"))
        return describe_link(item, ctx, argument, field_switch(field, "\\l"), field_switch(field, "\\o"));
    if (!field->words.count || text_starts(argument, "_Toc"))
        return 0;
    BUFFER(words, ctx);
    EACH (word, &field->words) {
        bool has_next = word + 1 < field->words.items + field->words.count;
        if (!text_equal_caseless(text_equal(*word, "\\*") && has_next ? word[1] : *word, "MERGEFORMAT"))
            buffer_format(&words, "%s%s", words.size ? " " : "", *word);
    }
    return item_add_trait(item, ctx, "field", buffer_keep(&words, ctx), 0);
}

static int describe_objects(Item *item, const Gathering *job, Context *scratch) {
    Context *ctx = job->ctx;
    Relationship *link;
    FieldList fields = {0};
    Map by_begin = {0};
    TRY(fields_scan(&fields, ctx, item->node));
    EACH (field, &fields)
        TRY(node_map_put(scratch, &by_begin, field->begin, field));
    EACH_BELOW (node, item->node, NULL) {
        if (node_map_get(&by_begin, node))
            TRY(describe_field(item, ctx, node_map_get(&by_begin, node)));
        if (!xml_is_any(node, "w:hyperlink m:oMath w:br w:sdtPr wp:extent") || word_is_deleted(node))
            continue;
        TRY(part_relationship(&link, job->part, xml_get(node, "r:id")));
        if (xml_is(node, "w:hyperlink"))
            TRY(describe_link(item, ctx, link ? link->target : "", xml_get(node, "w:anchor"),
                              xml_get(node, "w:tooltip")));
        else if (xml_is(node, "wp:extent"))
            TRY(describe_size(item, ctx, node));
        else if (xml_is(node, "m:oMath"))
            TRY(item_add_trait(item, ctx, "equation", equation_markdown(ctx, node), 0));
        else if (text_in(xml_get(node, "w:type"), "page column"))
            TRY(item_add_trait(item, ctx, "break", xml_get(node, "w:type"), 0));
        else if (xml_is(node, "w:sdtPr") && !xml_child(node, "w14:checkbox"))
            TRY(describe_control(item, ctx, node));
    }
    return item_add_graphics(item, ctx, job->part, item->node);
}

/* Whether it has only text, with no format that changes what that means. */
static bool is_plain(const XmlNode *paragraph) {
    EACH_CHILD (run, paragraph) {
        if (!xml_is(run, "w:r") && !xml_is_any(run, "w:pPr w:proofErr w:bookmarkStart w:bookmarkEnd"))
            return false;
        EACH_CHILD (child, xml_is(run, "w:r") ? run : NULL) {
            if (!xml_is(child, "w:t") && !xml_is_any(child, "w:rPr w:tab w:lastRenderedPageBreak"))
                return false;
            EACH_CHILD (property, child)
                if (xml_is_any(property, "w:vertAlign w:strike w:dstrike w:rStyle w:position"))
                    return false;
        }
    }
    return true;
}

/* As "level 2, lowerLetter (%2)". */
static int describe_numbering(Item *item, const Gathering *job) {
    ListPlace place = numbering_place(job->numbering, item->node);
    if (!place.definition)
        return 0;
    const char *text = word_value(numbering_level(job->numbering, place.list, place.level), "w:lvlText");
    const char *kind = text_format(job->ctx, "level %d, %s %s", place.level + 1, place.format,
                                   text_equal(place.format, "bullet") ? "" : text_or(text, ""));
    ListLabel label = {0};
    if (job->count && !paragraph_is_deleted(item->node))
        TRY(numbering_next(&label, job->count->numbering, job->ctx, item->node));
    if (label.text && !label.is_bullet) {
        item->counted_from = hash_bytes(slice_of(kind), 0);
        item->number = label.text;
        for (int level = 0; level < LIST_LEVELS; level++) {
            uint64_t *latest = &job->count->latest[level];
            item->counted_from = print_fold(item->counted_from, *latest);
            if (level >= label.level)
                *latest = level == label.level ? hash_bytes(slice_of(label.text), 0) : 0;
        }
    }
    return item_add_trait(item, job->ctx, "numbering", kind, 0);
}

static int describe_paragraph(Item *item, const Gathering *job) {
    Context *ctx = job->ctx;
    BUFFER(text, ctx);
    document_add_text(&text, item->node);
    item->text = buffer_keep(&text, ctx);
    const XmlNode *style = paragraph_style(job->document, item->node);
    const char *name = style == job->document->default_style ? "Normal" : text_or(word_value(style, "w:name"), "");
    TRY(LIST_ADD(ctx, &item->traits,
                 (Trait){.kind = "style", .value = name, .detail = look_hash_value("w:val", name)}));
    TRY(describe_numbering(item, job));
    if (xml_at(item->node, "w:pPr/w:sectPr"))
        TRY(item_add_trait(item, ctx, "break", "section", 0));
    if (is_plain(item->node))
        return 0;
    if (job->document->has_counted_fields) {
        text.size = 0;
        add_text_below(&text, item->node, true);
        item->shown = text_equal(buffer_text(&text), item->text) ? NULL : buffer_keep(&text, ctx);
    }
    SCRATCH(scratch, ctx);
    PASSAGE(passage, &scratch);
    passage.styles = &job->document->styles_by_id;
    TRY(passage_read(&passage, item->node, 0));
    if (passage_has_meaning_in_marks(&passage) && !xml_find(item->node, "w:txbxContent")) {
        text.size = 0;
        passage_add_literal(&text, &passage);
        item->shown = buffer_keep(&text, ctx);
    }
    return describe_objects(item, job, &scratch);
}

static Item new_item(const Gathering *job, const char *where, const XmlNode *node) {
    return (Item){.where = where, .node = node, .numbering = job->numbering, .diff_looks = diff_document_looks};
}

static int add_cell(void *payload, const XmlNode *node) {
    Gathering job = *(Gathering *)payload;
    Items *cells = job.out;
    Item cell = new_item(&job, text_format(job.ctx, "%s cell %zu", job.where, cells->count + 1), node);
    job.out = &cell.children;
    TRY(blocks_visit(node, "w:p w:tbl", add_block, &job));
    item_gather_text(&cell, job.ctx, "\n");
    return xml_at(node, "w:tcPr/w:cellDel") ? 0 : LIST_ADD(job.ctx, cells, cell);
}

static int add_row(void *payload, const XmlNode *node) {
    Gathering job = *(Gathering *)payload;
    Items *rows = job.out;
    Item row = new_item(&job, text_format(job.ctx, "%s row %zu", job.where, rows->count + 1), node);
    row.is_row = true;
    job.out = &row.children;
    job.where = row.where;
    TRY(blocks_visit(node, "w:tc", add_cell, &job));
    item_gather_text(&row, job.ctx, " | ");
    return xml_at(node, "w:trPr/w:del") ? 0 : LIST_ADD(job.ctx, rows, row);
}

static int add_block(void *payload, const XmlNode *node) {
    Gathering job = *(Gathering *)payload;
    Items *out = job.out;
    const char *id = document_block_id(job.document, node);
    Item item = new_item(&job, id ? text_format(job.ctx, "[%s]", id) : job.where, node);
    if (xml_is(node, "w:p")) {
        TRY(describe_paragraph(&item, &job));
        return !*item.text && paragraph_is_deleted(node) ? 0 : LIST_ADD(job.ctx, out, item);
    }
    job.out = &item.children;
    job.where = item.where;
    TRY(blocks_visit(node, "w:tr", add_row, &job));
    item_gather_text(&item, job.ctx, "\n");
    return LIST_ADD(job.ctx, out, item);
}

static int body_items(Items *out, Numbering *numbering, Document *document) {
    Package *package = document->package;
    TRY(document_assign_ids(document));
    TRY(numbering_open(numbering, document));
    return blocks_visit(document->body, "w:p w:tbl", add_block,
                        &(Gathering){package->ctx, document, numbering, package->main, out, "the body",
                                     &(Count){.numbering = numbering}});
}

/* Sections often repeat a header, and an empty one is as good as none. */
static int margin_items(Items *out, const Numbering *numbering, const char *kind) {
    Document *document = numbering->document;
    Map seen = {0};
    NodeList sections = {0};
    TRY(sections_below(&sections, document->ctx, document->body));
    for (size_t index = 0; index < sections.count * MARGIN_SLOTS; index++) {
        MarginSlot slot = margin_slots[index % MARGIN_SLOTS];
        const XmlNode *reference = margin_reference(sections.items[index / MARGIN_SLOTS], slot.kind, slot.type);
        if (!reference || !text_equal(slot.kind, kind))
            continue;
        Gathering job = {document->ctx, document, numbering, .where = kind};
        XmlNode *root;
        TRY(part_target(&job.part, document->package->main, xml_get(reference, "r:id")));
        TRY(part_xml(&root, job.part));
        Item margin = new_item(&job, kind, root);
        job.out = &margin.children;
        TRY(blocks_visit(root, "w:p w:tbl", add_block, &job));
        item_gather_text(&margin, job.ctx, "\n");
        if (map_get(&seen, margin.text) || (!*margin.text && !xml_find(root, "w:drawing") && !xml_find(root, "w:pict")))
            continue;
        TRY(map_put(job.ctx, &seen, margin.text, root));
        TRY(LIST_ADD(job.ctx, out, margin));
    }
    return 0;
}

/* What each page of each section shows, and all the texts that are shown somewhere. */
typedef struct Margins {
    TextList texts;
    Map known;
} Margins;

/* The slot of the header or footer that pages show if they have none of their own. */
static size_t usual_slot(size_t slot) {
    return slot - slot % (MARGIN_SLOTS / 2);
}

static int list_margins(Margins *out, Context *ctx, const Document *document) {
    NodeList sections = {0};
    const char *shown[MARGIN_SLOTS] = {0};
    bool has_even;
    TRY(sections_below(&sections, ctx, document->body));
    TRY(has_even_margins(&has_even, document->package));
    EACH (section, &sections) {
        for (size_t slot = 0; slot < MARGIN_SLOTS; slot++) {
            const XmlNode *reference = margin_reference(*section, margin_slots[slot].kind, margin_slots[slot].type);
            Part *part;
            XmlNode *root;
            BUFFER(text, ctx);
            TRY(part_target(&part, document->package->main, xml_get(reference, "r:id")));
            TRY(part_xml(&root, part));
            document_add_text(&text, root);
            if (reference || !shown[slot])
                shown[slot] = slice_copy(ctx, slice_trim(buffer_slice(&text)));
            TRY(map_put(ctx, &out->known, shown[slot], shown[slot]));
        }
        for (size_t slot = 0; slot < MARGIN_SLOTS; slot++) {
            bool is_used =
                text_equal(margin_slots[slot].type, "even") ? has_even : word_is_on(xml_child(*section, "w:titlePg"));
            TRY(LIST_ADD(ctx, &out->texts, shown[is_used ? slot : usual_slot(slot)]));
        }
    }
    return map_put(ctx, &out->known, "", "");
}

/* A header that both have, on other pages. One that came, went or changed is reported as an item. */
static int diff_margin_places(Diff *diff, const Document *before, const Document *after) {
    SCRATCH(scratch, diff->ctx);
    Margins old = {0}, now = {0};
    TRY(list_margins(&old, &scratch, before));
    TRY(list_margins(&now, &scratch, after));
    for (size_t index = 0; old.texts.count == now.texts.count && index < now.texts.count; index++) {
        size_t slot = index % MARGIN_SLOTS, usual = index - slot + usual_slot(slot);
        const char *was = old.texts.items[index], *is = now.texts.items[index];
        if (text_equal(was, is) || !map_get(&now.known, was) || !map_get(&old.known, is) ||
            (index != usual && was == old.texts.items[usual] && is == now.texts.items[usual]))
            continue;
        diff_report(diff, "text",
                    text_format(&scratch, "section %zu, %s %s", index / MARGIN_SLOTS + 1, margin_slots[slot].type,
                                margin_slots[slot].kind),
                    was, is);
    }
    return 0;
}

/* A note's place is that of its mark in the text. The order in their part means nothing. */
static int notes_in_order(NodeList *out, Document *document, const XmlNode *root) {
    Context *ctx = document->ctx;
    const char *mark = xml_is(root, "w:footnotes") ? "w:footnoteReference" : "w:endnoteReference";
    Map by_id = {0}, taken = {0};
    EACH_CHILD (note, root)
        TRY(map_put(ctx, &by_id, text_or(xml_get(note, "w:id"), ""), note));
    EACH_BELOW (reference, xml_is_any(root, "w:footnotes w:endnotes") ? document->body : NULL, mark) {
        XmlNode *note = map_get(&by_id, xml_get(reference, "w:id"));
        if (note && !node_map_get(&taken, note)) {
            TRY(node_map_put(ctx, &taken, note, note));
            TRY(LIST_ADD(ctx, out, note));
        }
    }
    EACH_CHILD (note, root)
        if (!node_map_get(&taken, note))
            TRY(LIST_ADD(ctx, out, note));
    return 0;
}

static int story_items(Items *out, const Numbering *numbering, const char *kind) {
    Document *document = numbering->document;
    Gathering job = {document->ctx, document, numbering, .out = out};
    XmlNode *root;
    if (text_in(kind, "header footer"))
        return margin_items(out, numbering, kind);
    TRY(part_related(&job.part, document->package->main, kind));
    TRY(part_xml(&root, job.part));
    NodeList notes = {0};
    TRY(notes_in_order(&notes, document, root));
    EACH (each, &notes) {
        XmlNode *note = *each;
        job.where = text_format(document->ctx, "%s %s", xml_local(note), text_or(xml_get(note, "w:id"), ""));
        if (xml_is_any(note, "w:footnote w:endnote w:comment") &&
            text_equal(text_or(xml_get(note, "w:type"), "normal"), "normal"))
            TRY(blocks_visit(note, "w:p w:tbl", add_block, &job));
    }
    return 0;
}

static uint64_t hash_theme(const XmlNode *theme) {
    uint64_t hash = 0;
    EACH_BELOW (font, xml_find(theme, "a:fontScheme"), "a:latin")
        hash = hash_bytes(slice_of(xml_get(font, "typeface")), hash);
    EACH_CHILD (slot, xml_find(theme, "a:clrScheme")) {
        const XmlNode *colour = xml_child(slot, NULL);
        hash = print_fold(
            hash,
            look_hash_value("w:val", text_or(xml_get(colour, xml_is(colour, "a:sysClr") ? "lastClr" : "val"), "")));
    }
    return hash;
}

static int diff_design(Diff *diff, const Numbering sides[2]) {
    Document *before = sides[0].document, *after = sides[1].document;
    Context *ctx = diff->ctx;
    NodeList old = {0}, now = {0};
    TRY(sections_below(&old, ctx, before->body));
    TRY(sections_below(&now, ctx, after->body));
    /* From the last, which both have whatever was added before it. */
    for (size_t back = 1; back <= (old.count == now.count ? now.count : MIN(MIN(old.count, now.count), 1)); back++)
        diff_properties(diff, text_format(ctx, "section %zu", now.count - back + 1),
                        &(Item){.node = old.items[old.count - back]->parent, .numbering = &sides[0]},
                        &(Item){.node = now.items[now.count - back]->parent, .numbering = &sides[1]}, "w:sectPr");
    XmlNode *themes[2];
    TRY(part_related_xml(&themes[0], before->package->main, "theme"));
    TRY(part_related_xml(&themes[1], after->package->main, "theme"));
    if (themes[0] && themes[1] && hash_theme(themes[0]) != hash_theme(themes[1]))
        diff_report(diff, "format", "the theme", NULL, "its fonts or colours changed");
    EACH_NAMED (style, after->styles, "w:style") {
        Item was = {.node = document_style(before, word_value(style, "w:name")), .numbering = &sides[0]},
             is = {.node = style, .numbering = &sides[1]};
        const char *where = text_format(ctx, "style %s", text_or(word_value(style, "w:name"), ""));
        if (!was.node || document_style(after, word_value(style, "w:name")) != style)
            continue;
        diff_properties(diff, where, &was, &is, "w:pPr");
        diff_properties(diff, where, &was, &is, "w:rPr");
    }
    diff_properties(diff, "the default font",
                    &(Item){.node = xml_at(before->styles, "w:docDefaults/w:rPrDefault"), .numbering = &sides[0]},
                    &(Item){.node = xml_at(after->styles, "w:docDefaults/w:rPrDefault"), .numbering = &sides[1]},
                    "w:rPr");
    diff_properties(diff, "the default paragraph",
                    &(Item){.node = xml_at(before->styles, "w:docDefaults/w:pPrDefault"), .numbering = &sides[0]},
                    &(Item){.node = xml_at(after->styles, "w:docDefaults/w:pPrDefault"), .numbering = &sides[1]},
                    "w:pPr");
    return 0;
}

/* Links, charts and SmartArt are compared with their paragraphs. */
static bool is_beside_paragraphs(const Spot *spot) {
    return (spot->kind == SPOT_DESCRIPTION && !xml_is(spot->node, "w:hyperlink")) || spot->is_imported ||
           text_equal(spot->noun, "watermark");
}

static int other_items(Items *out, Document *document) {
    Walk walk;
    *out = (Items){0};
    TRY(other_text_walk(&walk, document->ctx, out, is_beside_paragraphs));
    TRY(document_walk(&walk, document));
    return walk_properties(&walk, document->package);
}

static int list_resolved(const Settings *settings, Package *package) {
    XmlNode *comments, *states;
    Map done = {0};
    TRY(part_related_xml(&comments, package->main, "comments"));
    TRY(part_related_xml(&states, package->main, "commentsExtended"));
    EACH_CHILD (state, states)
        if (xml_boolean(state, "w15:done", false))
            TRY(map_put(settings->ctx, &done, text_or(xml_get(state, "w15:paraId"), ""), state));
    EACH_BELOW (paragraph, comments, "w:p") {
        BUFFER(text, settings->ctx);
        if (!map_get(&done, xml_get(paragraph, "w14:paraId")))
            continue;
        document_add_text(&text, paragraph);
        TRY(setting_add_text(settings, "resolved comment", NULL, buffer_keep(&text, settings->ctx)));
    }
    return 0;
}

static int list_settings(Items *out, const Document *document) {
    Settings settings = {.ctx = document->ctx, .out = out};
    XmlNode *root;
    *out = (Items){0};
    TRY(part_related_xml(&root, document->package->main, "settings"));
    TRY(setting_add(&settings, "protection", NULL, xml_child(root, "w:documentProtection"), NULL));
    TRY(list_resolved(&settings, document->package));
    return settings_add_properties(&settings, document->package);
}

int diff_documents(Diff *diff, Package *before, Package *after) {
    static const char *const kinds[] = {"header", "footer", "footnotes", "endnotes", "comments"};
    Numbering sides[2];
    Items old = {0}, now = {0};
    diff->groups = json_new_array(diff->ctx);
    Document *first, *second;
    TRY(document_open(&first, before));
    TRY(document_open(&second, after));
    TRY(field_numbers_count_stories(first));
    TRY(field_numbers_count_stories(second));
    TRY(document_pin_theme(second, first));
    TRY(body_items(&old, &sides[0], first));
    TRY(body_items(&now, &sides[1], second));
    TRY(items_diff(diff, &old, &now));
    for (size_t index = 0; index < COUNT(kinds); index++) {
        old = now = (Items){0};
        TRY(story_items(&old, &sides[0], kinds[index]));
        TRY(story_items(&now, &sides[1], kinds[index]));
        TRY(items_diff(diff, &old, &now));
    }
    TRY(diff_margin_places(diff, first, second));
    TRY(other_items(&old, sides[0].document));
    TRY(other_items(&now, sides[1].document));
    TRY(items_diff(diff, &old, &now));
    TRY(list_settings(&old, first));
    TRY(list_settings(&now, second));
    TRY(settings_diff(diff, &old, &now));
    TRY(diff_design(diff, sides));
    diff_report_groups(diff);
    return 0;
}
