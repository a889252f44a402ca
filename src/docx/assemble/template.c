/* apply_template: a house's styles, theme, page, headers and footers. What the document says stays: its words, their
 * emphasis, and the numbers of its clauses. */
#include "base/number.h"
#include "docx/assemble/ranks.h"
#include "docx/assemble/sections.h"
#include "docx/compose/compose.h"
#include "docx/core/clauses.h"
#include "text/symbols.h"

#include <math.h>

#define EMPHASIS "w:b w:i w:u w:strike w:vertAlign w:caps w:smallCaps w:vanish"

/* Sizes are in half points. A table may hang out by its cells' margins, in twips. */
enum { LARGEST_SIZE = 200, TABLE_OVERHANG = 240 };

typedef struct Dressing {
    DocumentEditor *editor;
    Context *ctx;
    Import import;
    Numbering numbering;
    Map replaced; /* By our style: the template's of that name. */
    Map dropped;  /* The texts of our headers and footers that have gone. */
    Json *change;
    size_t runs;
    bool has_code; /* Whether a font of fixed width marks code, and is not just that of the running text. */
} Dressing;

static const XmlNode *their_style(const Dressing *job, const XmlNode *ours) {
    if (ours && ours == job->editor->document->default_style)
        return job->import.source->default_style;
    const XmlNode *theirs = document_style(job->import.source, word_value(ours, "w:name"));
    return text_equal(xml_get(theirs, "w:type"), xml_get(ours, "w:type")) ? theirs : NULL;
}

/* A heading's look is the house's to say. In other text, what a style of ours stressed or hid stays so. */
static void pin_emphasis(Dressing *job, XmlNode *run) {
    const Document *document = job->editor->document;
    const XmlNode *style = map_get(&document->styles_by_id, word_value(run, "w:rPr/w:rStyle")),
                  *theirs = their_style(job, style);
    const XmlNode *outer = paragraph_style(document, xml_ancestor(run, "w:p"));
    if (their_style(job, outer) && word_is_on(style_property(document, outer, "w:rPr/w:vanish")) &&
        !xml_at(run, "w:rPr/w:vanish"))
        property_set_value(job->ctx, properties_of(job->ctx, run), "w:vanish", NULL);
    EACH_CHILD (property, theirs ? xml_child(style, "w:rPr") : NULL) {
        const char *path = text_format(job->ctx, "w:rPr/%s", property->name);
        if (xml_is_any(property, EMPHASIS) && !xml_at(run, path) && !style_property(job->import.source, theirs, path))
            property_put(properties_of(job->ctx, run), xml_copy(job->ctx, property));
    }
}

/* In a symbol's font the stored letters are other characters, and an equation needs its own. */
static bool needs_font(const XmlNode *properties) {
    const XmlNode *fonts = xml_child(properties, "w:rFonts");
    const char *name = text_or(xml_get(fonts, "w:ascii"), xml_get(fonts, "w:hAnsi"));
    return xml_is_any(properties->parent, "m:r m:ctrlPr") || symbol_font(name) || xml_ancestor(properties, "w:sdtPr") ||
           xml_at(xml_ancestor(properties, "w:sdt"), "w:sdtPr/w14:checkbox");
}

/* Where a run or a paragraph gets its properties, from the nearest source to the farthest. */
typedef struct Sources {
    const XmlNode *own, *character_style, *paragraph_style, *defaults;
} Sources;

static const char *stated(const Document *document, const Sources *sources, const char *path, const char *attribute) {
    const char *value = xml_get(xml_at(sources->own, path), attribute);
    const XmlNode *const styles[] = {sources->character_style, sources->paragraph_style};
    for (size_t index = 0; index < COUNT(styles) && !value; index++)
        value = xml_get(style_property(document, styles[index], path), attribute);
    return value ? value : xml_get(xml_at(sources->defaults, path), attribute);
}

/* A text box does not grow with its words, so they keep the size and the spacing that they fit in with. */
static void pin_box_measures(Dressing *job, XmlNode *owner) {
    static const struct {
        const char *owner, *element, *attribute, *fallback;
    } measures[] = {{"w:r", "w:sz", "w:val", "20"},        {"w:r", "w:szCs", "w:val", "20"},
                    {"w:p", "w:spacing", "w:before", "0"}, {"w:p", "w:spacing", "w:after", "0"},
                    {"w:p", "w:spacing", "w:line", "240"}, {"w:p", "w:spacing", "w:lineRule", "auto"}};
    const Document *document = job->editor->document;
    bool is_run = xml_is(owner, "w:r");
    Sources sources = {
        .own = owner,
        .character_style = map_get(&document->styles_by_id, word_value(owner, "w:rPr/w:rStyle")),
        .paragraph_style = paragraph_style(document, is_run ? xml_ancestor(owner, "w:p") : owner),
        .defaults = xml_at(document->styles, is_run ? "w:docDefaults/w:rPrDefault" : "w:docDefaults/w:pPrDefault")};
    for (size_t index = 0; index < COUNT(measures); index++) {
        if (!xml_is(owner, measures[index].owner))
            continue;
        const char *path = text_format(job->ctx, "%s/%s", is_run ? "w:rPr" : "w:pPr", measures[index].element);
        const char *value = stated(document, &sources, path, measures[index].attribute);
        xml_set(job->ctx, property_ensure(job->ctx, properties_of(job->ctx, owner), measures[index].element),
                measures[index].attribute, text_or(value, measures[index].fallback));
    }
}

static bool is_code(const Dressing *job, const XmlNode *properties) {
    const XmlNode *fonts = xml_child(properties, "w:rFonts");
    return job->has_code && !xml_get(fonts, "w:asciiTheme") && font_is_for_code(xml_get(fonts, "w:ascii"));
}

/* Code keeps the font in which its columns line up, and a whole line of it the size in which it fits. */
static bool strip_font(const Dressing *job, XmlNode *properties, bool is_in_listing) {
    size_t count = xml_count(properties, NULL);
    if (!needs_font(properties) && !is_code(job, properties))
        xml_remove_children(properties, "w:rFonts");
    if (!xml_ancestor(properties, "w:txbxContent") && !(is_in_listing && is_code(job, properties)))
        xml_remove_children(properties, "w:sz w:szCs w:kern w:spacing w:w");
    /* Pasted text often says that it is black on white. */
    if (text_in(word_value(properties, "w:color"), "000000 auto") && !xml_ancestor(properties, "w:tc"))
        xml_remove_children(properties, "w:color");
    if (text_in(xml_get(xml_child(properties, "w:shd"), "w:fill"), "FFFFFF ffffff"))
        xml_remove_children(properties, "w:shd");
    return xml_count(properties, NULL) != count;
}

static bool is_listing(const Dressing *job, const XmlNode *paragraph) {
    EACH_BELOW (text, paragraph, "w:t")
        if (slice_trim(slice_of(xml_text(text))).size && !is_code(job, xml_child(text->parent, "w:rPr")))
            return false;
    return !paragraph_heading_level(job->editor->document, paragraph);
}

static int clean_story(Dressing *job, XmlNode *root) {
    NodeList emptied = {0};
    bool is_in_listing = false;
    EACH_BELOW (node, root, NULL) {
        if (xml_is(node, "w:p") && !xml_ancestor(node, "w:txbxContent"))
            is_in_listing = is_listing(job, node);
        if (xml_is_any(node, "w:p w:r") && xml_ancestor(node, "w:txbxContent"))
            pin_box_measures(job, node);
        if (xml_is(node, "w:r"))
            pin_emphasis(job, node);
        else if (xml_is(node, "w:rPr") && strip_font(job, node, is_in_listing))
            TRY(LIST_ADD(job->ctx, &emptied, node));
    }
    EACH (properties, &emptied) {
        job->runs += xml_is((*properties)->parent, "w:r");
        if (!xml_is((*properties)->parent, "w:rPrChange"))
            properties_prune(*properties);
    }
    return 0;
}

static int64_t size_of(const Document *document, const XmlNode *paragraph) {
    return MIN(paragraph_size(document, paragraph), LARGEST_SIZE);
}

/* The style for a large line that stands before the contents, which must not come to list it; or else NULL. */
static const char *front_style(Dressing *job, const XmlNode *paragraph, const XmlNode *contents) {
    const XmlNode *next = xml_next(paragraph, NULL);
    if (!contents)
        return NULL;
    while (next && next != contents && !*line_text(job->ctx, next))
        next = xml_next(next, NULL);
    return next == contents ? "TOC Heading" : "Subtitle";
}

/* The block of the body in which the first table of contents starts, if no heading comes before it. */
static const XmlNode *leading_contents(const DocumentEditor *editor) {
    EACH_CHILD (block, editor->body) {
        if (xml_is(block, "w:p") && is_contents_entry(editor->document, block))
            return block;
        EACH_BELOW (paragraph, xml_is(block, "w:sdt") ? block : NULL, "w:p")
            if (is_contents_entry(editor->document, paragraph))
                return block;
        if (xml_is(block, "w:p") && paragraph_heading_level(editor->document, block) && xml_find(block, "w:t"))
            break;
    }
    return NULL;
}

/* A title or a heading that only its size marks would be lost among the text, so it gets the style for what it is. */
static int style_titles(Dressing *job) {
    enum { LONGEST_TITLE = 120 };
    const Document *document = job->editor->document;
    size_t weights[LARGEST_SIZE + 1] = {0};
    int64_t usual = 0, largest = 0;
    bool is_first = true;
    EACH_BELOW (paragraph, job->editor->body, "w:p") {
        int64_t size = size_of(document, paragraph);
        EACH_BELOW (text, paragraph, "w:t")
            weights[size] += strlen(xml_text(text));
        usual = weights[size] > weights[usual] ? size : usual;
    }
    const XmlNode *contents = leading_contents(job->editor);
    EACH_CHILD (paragraph, job->editor->body) {
        contents = paragraph == contents ? NULL : contents;
        if (!xml_is(paragraph, "w:p"))
            continue;
        Slice text = slice_trim(slice_of(line_text(job->ctx, paragraph)));
        int64_t size = size_of(document, paragraph);
        bool is_title = is_first && text.size;
        is_first &= !text.size;
        if (!text.size || text.size > LONGEST_TITLE || text.data[text.size - 1] == '.' || 4 * size < 5 * usual ||
            paragraph_style(document, paragraph) != document->default_style || xml_at(paragraph, "w:pPr/w:numPr"))
            continue;
        const char *style = is_title ? "Title" : front_style(job, paragraph, contents);
        largest = style ? 0 : MAX(largest, size);
        style = text_or(style, size < largest ? "heading 2" : "heading 1");
        TRY(paragraph_set_style(job->editor, paragraph, style));
        /* It had no number, and takes none from our headings or the house's. */
        if (paragraph_property(document, paragraph, "w:pPr/w:numPr") ||
            style_property(job->import.source, document_style(job->import.source, style), "w:pPr/w:numPr"))
            list_set_number(job->ctx, paragraph, "0", 0);
    }
    return 0;
}

static void scale(Context *ctx, XmlNode *width, int64_t room, int64_t total) {
    if (xml_is(width, "w:gridCol") || text_equal(xml_get(width, "w:type"), "dxa"))
        xml_set_integer(ctx, width, "w:w", word_twips(width, "w:w", 0) * room / total);
}

/* A picture in the line keeps its shape. */
static void fit_pictures(Context *ctx, XmlNode *block, int64_t room) {
    enum { EMU_PER_TWIP = 635 };
    EACH_BELOW (picture, xml_is(block, "w:tbl") ? NULL : block, "wp:inline") {
        double share = (double)(room * EMU_PER_TWIP) / MAX(xml_number(xml_child(picture, "wp:extent"), "cx", 0), 1);
        if (share >= 1 || !xml_at(picture, "a:graphic/a:graphicData/pic:pic"))
            continue;
        EACH_BELOW (size, picture, NULL) {
            if (!xml_is_any(size, "wp:extent a:ext") || !xml_get(size, "cx"))
                continue;
            xml_set_integer(ctx, size, "cx", llround(MIN(MAX(xml_number(size, "cx", 0), 0), 1e12) * share));
            xml_set_integer(ctx, size, "cy", llround(MIN(MAX(xml_number(size, "cy", 0), 0), 1e12) * share));
        }
    }
}

/* The house's page may have less room. */
static void fit_blocks(DocumentEditor *editor) {
    const XmlNode *section = final_section(editor);
    for (XmlNode *block = editor->body->last; block; block = block->previous) {
        int64_t total = 0;
        section = xml_at(block, "w:pPr/w:sectPr") ? xml_at(block, "w:pPr/w:sectPr") : section;
        EACH_NAMED (column, xml_child(block, "w:tblGrid"), "w:gridCol")
            total += word_twips(column, "w:w", 0);
        int64_t room = section_width(section);
        fit_pictures(editor->ctx, block, room);
        EACH_BELOW (width, total > room + TABLE_OVERHANG ? block : NULL, NULL)
            if (xml_is_any(width, "w:gridCol w:tcW w:tblW"))
                scale(editor->ctx, width, room, total);
    }
}

/* Whether the running text has a font of fixed width: by default, or in most of its sentences. */
static bool is_typewritten(const DocumentEditor *editor) {
    enum { SHORTEST_SENTENCE = 40 };
    const Document *document = editor->document;
    size_t sentences = 0, typed = 0;
    BUFFER(line, editor->ctx);
    EACH_BELOW (paragraph, editor->body, "w:p") {
        line.size = 0;
        line_add_text(&line, paragraph);
        Slice text = slice_trim(buffer_slice(&line));
        if (text.size < SHORTEST_SENTENCE || text.data[text.size - 1] != '.')
            continue;
        sentences++;
        typed += paragraph_is_code(document, paragraph);
    }
    Sources sources = {.paragraph_style = document->default_style,
                       .defaults = xml_at(document->styles, "w:docDefaults/w:rPrDefault")};
    return 4 * typed > 3 * sentences || font_is_for_code(stated(document, &sources, "w:rPr/w:rFonts", "w:ascii"));
}

/* A style that only we have stays, in the house's font. One for code keeps its own, in which its columns line up. */
static int match_styles(Dressing *job) {
    XmlNode *numbering;
    EACH_NAMED (style, job->editor->document->styles, "w:style") {
        const XmlNode *theirs = their_style(job, style);
        const char *id = xml_get(theirs, "w:styleId");
        if (id && xml_get(style, "w:styleId") && !map_get(&job->import.styles, id)) {
            TRY(map_put(job->ctx, &job->import.styles, id, xml_get(style, "w:styleId")));
            TRY(node_map_put(job->ctx, &job->replaced, style, theirs));
        } else if (xml_child(style, "w:rPr") && !needs_font(xml_child(style, "w:rPr")) &&
                   !text_starts(word_value(style, "w:name"), "HTML") && !is_code(job, xml_child(style, "w:rPr"))) {
            xml_remove_children(xml_child(style, "w:rPr"), "w:rFonts");
        }
    }
    TRY(part_related_xml(&numbering, job->editor->main, "numbering"));
    EACH_BELOW (level, numbering, "w:lvl") {
        if (node_map_get(&job->replaced, map_get(&job->editor->document->styles_by_id, word_value(level, "w:pStyle"))))
            xml_remove_children(level, "w:pStyle");
        if (xml_child(level, "w:rPr") && !text_equal(word_value(level, "w:numFmt"), "bullet"))
            strip_font(job, xml_child(level, "w:rPr"), false);
    }
    return 0;
}

static int take_styles(Dressing *job, size_t *count) {
    Document *document = job->editor->document;
    const XmlNode *theirs = job->import.source->styles;
    Part *from, *to;
    const char *id;
    EACH_NAMED (style, theirs, "w:style") {
        id = xml_get(style, "w:styleId");
        if (!text_is_empty(id))
            TRY(import_style(&id, &job->import));
        ++*count;
    }
    TRY(part_related(&from, job->import.source->package->main, "styles"));
    TRY(part_related(&to, job->editor->main, "styles"));
    EACH_NAMED (style, document->styles, "w:style") {
        const XmlNode *model = node_map_get(&job->replaced, style);
        if (!model)
            continue;
        xml_remove_children(style, NULL);
        EACH_CHILD (child, model)
            TRY(import_nodes(&job->import, xml_append(style, xml_copy(job->ctx, child)), from, to));
    }
    xml_remove_children(theirs ? document->styles : NULL, "w:docDefaults");
    XmlNode *defaults = xml_prepend(document->styles, xml_copy(job->ctx, xml_child(theirs, "w:docDefaults")));
    document->styles_by_name = (Map){0};
    return defaults ? import_nodes(&job->import, defaults, from, to) : 0;
}

static int take_theme(Dressing *job) {
    Part *theme, *copy;
    Relationship *link;
    TRY(part_related(&theme, job->import.source->package->main, "theme"));
    if (!theme)
        return 0;
    TRY(part_unlink_kind(job->editor->main, "theme"));
    TRY(graft_part(&copy, &job->import.graft, theme));
    TRY(graft_finish(&job->import.graft));
    return part_link(&link, job->editor->main, "theme", copy);
}

/* A section that lies the other way from the house's page stays so. */
static void take_page(Context *ctx, XmlNode *section, const XmlNode *model) {
    static const char *const names[] = {"w:pgSz", "w:pgMar", "w:pgBorders", "w:docGrid"};
    bool turns = section_is_landscape(section) && !section_is_landscape(model);
    for (size_t index = 0; index < COUNT(names); index++) {
        if (index >= 2 || xml_child(model, names[index]))
            xml_remove_children(section, names[index]);
        property_put(section, xml_copy(ctx, xml_child(model, names[index])));
    }
    XmlNode *size = turns && !section_is_landscape(section) ? xml_child(section, "w:pgSz") : NULL;
    const char *width = xml_get(size, "w:w");
    xml_set(ctx, size, "w:w", xml_get(size, "w:h"));
    xml_set(ctx, size, "w:h", width);
    xml_set(ctx, size, "w:orient", "landscape");
}

/* A section keeps its own page if the house's would push one of its drawings off. */
static int take_pages(Dressing *job, const NodeList *ours, const XmlNode *model) {
    for (size_t index = 0; index < ours->count; index++) {
        XmlNode *section = ours->items[index], *trial = xml_copy(job->ctx, section);
        take_page(job->ctx, trial, model);
        if (drawing_pushed_off(job->editor, section, section, trial))
            json_add_count(job->ctx, json_array_at(job->ctx, job->change, "sections_with_own_page"), NULL, index + 1);
        else
            take_page(job->ctx, section, model);
    }
    return 0;
}

/* Our watermark says what the document is, such as a draft, so it moves into the house's headers. */
static int list_watermarks(NodeList *out, Dressing *job, const XmlNode *section) {
    XmlNode *root;
    TRY(margin_root(&root, job->editor, section, "header", "default"));
    EACH_BELOW (run, root, "w:r")
        if (is_watermark(run))
            TRY(LIST_ADD(job->ctx, out, run));
    return 0;
}

static int take_margin(Dressing *job, const NodeList *ours, XmlNode *reference, const NodeList *watermarks) {
    DocumentEditor *editor = job->editor;
    Graft graft = {.from = editor->edit->package, .to = editor->edit->package};
    XmlNode *root, *copy = xml_copy(job->ctx, reference);
    TRY(import_margin(&root, &job->import, copy));
    xml_prepend(ours->items[0], copy);
    bool has_own = !xml_is(root, "w:hdr");
    EACH_BELOW (run, root, "w:r")
        has_own |= is_watermark(run);
    for (size_t index = 0; index < watermarks->count && !has_own; index++) {
        XmlNode *run = xml_append(xml_find(root, "w:p"), xml_copy(job->ctx, watermarks->items[index]));
        TRY(copy_make_distinct(editor, run));
        TRY(graft_nodes(&graft, run, editor_part_of(editor, watermarks->items[index]), editor_part_of(editor, root)));
    }
    return 0;
}

/* What it said is reported, since a legend such as "Privileged" may be wanted in the new one. */
static int drop_margin(Dressing *job, XmlNode *reference) {
    enum { LONGEST = 120 };
    Part *part;
    XmlNode *root;
    TRY(part_target(&part, job->editor->main, xml_get(reference, "r:id")));
    TRY(part_xml(&root, part));
    const char *text =
        text_brief(job->ctx, slice_copy(job->ctx, slice_trim(slice_of(line_text(job->ctx, root)))), LONGEST);
    if (*text && !map_get(&job->dropped, text))
        json_add_string(job->ctx, json_array_at(job->ctx, job->change, "old_headers_and_footers"), NULL, text);
    TRY(map_put(job->ctx, &job->dropped, text, text));
    return node_discard(job->editor, reference);
}

/* Where the house has no header at all, or no footer, ours stays. */
static int take_margins(Dressing *job, const NodeList *ours, const NodeList *theirs) {
    static const char *const references[] = {"w:headerReference", "w:footerReference"};
    NodeList watermarks = {0};
    bool takes[2] = {false, false}, is_even;
    TRY(list_watermarks(&watermarks, job, ours->items[0]));
    for (size_t slot = 0; slot < MARGIN_SLOTS; slot++)
        takes[text_equal(margin_slots[slot].kind, "footer")] |= margin_shown(theirs, 0, margin_slots[slot]) != NULL;
    for (size_t kind = 0; kind < COUNT(references); kind++)
        EACH (section, ours)
            EACH_NAMED (reference, takes[kind] ? *section : NULL, references[kind])
                TRY(drop_margin(job, reference));
    for (size_t slot = 0; slot < MARGIN_SLOTS; slot++)
        if (margin_shown(theirs, 0, margin_slots[slot]))
            TRY(take_margin(job, ours, margin_shown(theirs, 0, margin_slots[slot]), &watermarks));
    if (!takes[0] && !takes[1])
        return 0;
    EACH (section, ours)
        xml_remove_children(*section, "w:titlePg");
    property_put(ours->items[0], xml_copy(job->ctx, xml_child(theirs->items[0], "w:titlePg")));
    TRY(has_even_margins(&is_even, job->import.source->package));
    return editor_set_setting(job->editor, "w:evenAndOddHeaders", is_even);
}

int docx_apply_template(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    Dressing job = {.editor = editor, .ctx = edit->ctx, .change = change};
    NodeList stories, ours, theirs = {0};
    size_t styles = 0;
    TRY(editor_refuse_tracking(editor, "a new theme and new headers"));
    TRY(import_open_path(&job.import, editor, op));
    TRY(import_accept_changes(&job.import));
    TRY(import_rename_bookmarks(&job.import, false));
    TRY(numbering_open(&job.numbering, editor->document));
    job.has_code = !is_typewritten(editor);
    TRY(style_titles(&job));
    TRY(address_scope(&stories, editor, NULL));
    Ranks ranks = {0};
    EACH (root, &stories) {
        TRY(ranks_note(&ranks, editor, &job.numbering, *root));
        TRY(clean_story(&job, *root));
    }
    TRY(match_styles(&job));
    TRY(take_styles(&job, &styles));
    ranks_keep(&ranks, editor);
    TRY(take_theme(&job));
    TRY(document_sections(&ours, editor));
    TRY(sections_below(&theirs, edit->ctx, job.import.source->body));
    /* The house's last section is that of its running text: those before it are a cover's. */
    XmlNode *model = theirs.count ? theirs.items[theirs.count - 1] : NULL;
    for (size_t slot = 0; model && slot < MARGIN_SLOTS; slot++)
        if (!margin_reference(model, margin_slots[slot].kind, margin_slots[slot].type))
            xml_prepend(model, xml_copy(edit->ctx, margin_shown(&theirs, theirs.count - 1, margin_slots[slot])));
    if (model) {
        TRY(take_pages(&job, &ours, model));
        TRY(take_margins(&job, &ours, &(NodeList){&model, 1, 1}));
    }
    fit_blocks(editor);
    json_add_count(edit->ctx, change, "styles", styles);
    json_add_count(edit->ctx, change, "runs_cleaned", job.runs);
    return 0;
}
