/* Copying slides, within a deck or from another. A copied part keeps its bytes and the ids of its relationships, so
 * what quire does not understand in it stays sound. */
#include "base/selection.h"
#include "drawing/link.h"
#include "pptx/edit/content.h"

typedef struct Copier {
    Editor *editor;
    Package *source;
    bool keeps_design;
    Map copies;       /* By the name of the original. */
    PartList pending; /* Originals whose copies have no relationships yet. */
} Copier;

static const char *relationships_name(Context *ctx, const Part *part) {
    const char *base = text_after_last(part->name, '/');
    return text_format(ctx, "%.*s_rels/%s.rels", (int)(base - part->name), part->name, base);
}

/* Appends XML, or a relationship's type, with the namespaces of Strict or of Transitional in place of the other's. */
static void add_translated(Buffer *out, Slice text, bool strict) {
    static const char *const stems[][2] = {
        {"http://schemas.openxmlformats.org/drawingml/2006/", "http://purl.oclc.org/ooxml/drawingml/"},
        {"http://schemas.openxmlformats.org/presentationml/2006/", "http://purl.oclc.org/ooxml/presentationml/"},
        {"http://schemas.openxmlformats.org/officeDocument/2006/", "http://purl.oclc.org/ooxml/officeDocument/"}};
    for (size_t at = 0; at < text.size; at++) {
        bool starts_value = !at || (at > 1 && text.data[at - 2] == '=');
        for (size_t index = 0; index < COUNT(stems) && starts_value; index++) {
            if (slice_starts(slice_from(text, at), stems[index][!strict])) {
                buffer_add(out, stems[index][strict]);
                at += strlen(stems[index][!strict]);
            }
        }
        buffer_append(out, (Slice){text.data + at, at < text.size});
    }
}

static int copy_of(Part **out, Copier *copier, Part *original) {
    Context *ctx = copier->editor->ctx;
    BUFFER(bytes, ctx);
    *out = map_get(&copier->copies, original->name);
    if (*out)
        return 0;
    const char *dot = strrchr(text_after_last(original->name, '/'), '.');
    size_t stem = dot ? (size_t)(dot - original->name) : strlen(original->name);
    while (stem && is_digit(original->name[stem - 1]))
        stem--;
    TRY(package_add(out, copier->editor->deck->package,
                    text_format(ctx, "%.*s#%s", (int)stem, original->name, text_or(dot, "")),
                    part_content_type(original)));
    TRY(part_read(&bytes, original));
    BUFFER(translated, ctx);
    if ((*out)->package->strict != copier->source->strict && text_ends(part_content_type(original), "xml"))
        add_translated(&translated, buffer_slice(&bytes), (*out)->package->strict);
    TRY(part_set_bytes(*out, buffer_slice(translated.size ? &translated : &bytes)));
    TRY(map_put(ctx, &copier->copies, original->name, *out));
    return LIST_ADD(ctx, &copier->pending, original);
}

/* What a copy's relationship should lead to; NULL if it has to go. */
static int counterpart(Part **out, Copier *copier, const Relationship *link) {
    bool is_foreign = copier->source != copier->editor->deck->package;
    XmlNode *layout;
    *out = link->part ? map_get(&copier->copies, link->part->name) : NULL;
    if (*out || !link->part || link->part->removed || text_equal(link->kind, "comments"))
        return 0;
    if (!is_foreign && text_in(link->kind, "slide slideLayout notesMaster image media video audio hdphoto")) {
        *out = link->part;
        return 0;
    }
    if (text_equal(link->kind, "notesMaster"))
        return notes_master(out, copier->editor);
    if (text_equal(link->kind, "slideLayout") && !copier->keeps_design) {
        TRY(part_xml(&layout, link->part));
        return layout_like(out, copier->editor, layout);
    }
    return text_equal(link->kind, "slide") ? 0 : copy_of(out, copier, link->part);
}

static int copy_relationships(Copier *copier, Part *original) {
    Context *ctx = copier->editor->ctx;
    Part *copy = map_get(&copier->copies, original->name), *holder, *target;
    XmlNode *root;
    TRY(part_load_relationships(original));
    if (!original->relationships.count)
        return 0;
    TRY(package_add(&holder, copy->package, relationships_name(ctx, copy),
                    "application/vnd.openxmlformats-package.relationships+xml"));
    root = xml_resource(ctx, "opc/relationships.xml");
    EACH (link, &original->relationships) {
        BUFFER(type, ctx);
        add_translated(&type, slice_of(xml_get((*link)->node, "Type")), copy->package->strict);
        xml_set(ctx, xml_append(root, xml_copy(ctx, (*link)->node)), "Type", buffer_text(&type));
    }
    TRY(part_set_xml(holder, root));
    TRY(part_load_relationships(copy));
    for (size_t index = copy->relationships.count; index--;) {
        const Relationship *link = original->relationships.items[index];
        Relationship *own = copy->relationships.items[index];
        if (link->external)
            continue;
        own->part = NULL;
        TRY(counterpart(&target, copier, link));
        if (!target && text_equal(link->kind, "comments"))
            context_warn(ctx, "comments_not_copied",
                         "A copy of a slide has none of its comments. add_comment adds one.");
        if (!target && text_equal(link->kind, "slide"))
            context_warn(ctx, "link_dropped", "A link to a slide that was not copied is gone. Its text stays.");
        if (target)
            part_relink(copy, own, target);
        else if (text_in(link->kind, "slide comments"))
            TRY(slide_link_remove(copy, own));
    }
    return 0;
}

/* Masters and layouts share one range of ids. */
static int list_master(Editor *editor, Part *master) {
    Context *ctx = editor->ctx;
    XmlNode *list = xml_ensure(ctx, editor->deck->root, "p:sldMasterIdLst", presentation_order), *root;
    Relationship *link;
    int64_t id = xml_greatest(list, "p:sldMasterId", "id", INT32_MAX);
    EACH_CHILD (entry, list) {
        Part *other;
        TRY(part_target(&other, editor->deck->package->main, xml_get(entry, "r:id")));
        TRY(part_xml(&root, other));
        id = xml_greatest(xml_child(root, "p:sldLayoutIdLst"), "p:sldLayoutId", "id", id);
    }
    id = MIN(id, UINT32_MAX);
    TRY(part_link(&link, editor->deck->package->main, "slideMaster", master));
    xml_build(ctx, list, "<p:sldMasterId id='%ld' r:id=\"%s\"/>", ++id, link->id);
    TRY(part_xml(&root, master));
    EACH_NAMED (entry, xml_child(root, "p:sldLayoutIdLst"), "p:sldLayoutId")
        xml_set_integer(ctx, entry, "id", ++id);
    return 0;
}

static int copy_the_rest(Copier *copier) {
    for (size_t index = 0; index < copier->pending.count; index++) {
        TRY(context_check(copier->editor->ctx));
        TRY(copy_relationships(copier, copier->pending.items[index]));
    }
    EACH (original, &copier->pending)
        if (text_equal(part_content_type(*original), DECK_TYPE("slideMaster")))
            TRY(list_master(copier->editor, map_get(&copier->copies, (*original)->name)));
    return 0;
}

static int list_copy(Page *out, Copier *copier, const Part *original, size_t index) {
    TRY(slides_insert(copier->editor, map_get(&copier->copies, original->name), index));
    TRY(page_open(out, copier->editor, index));
    XmlNode *extensions[] = {xml_at(out->root, "p:cSld/p:extLst"), xml_child(out->root, "p:extLst")};
    for (size_t at = 0; at < COUNT(extensions); at++)
        EACH_CHILD (extension, extensions[at])
            if (!xml_child(extension, NULL) || xml_child(extension, "p14:creationId"))
                xml_remove(extension);
    return 0;
}

int pptx_duplicate_slide(Edit *edit, const Json *op, Json *change) {
    Copier copier = {.editor = edit->model, .source = edit->package};
    Page original, page;
    Part *copy;
    TRY(page_of(&original, edit, op));
    TRY(links_resolve(copier.editor));
    TRY(copy_of(&copy, &copier, original.part));
    TRY(copy_the_rest(&copier));
    json_add_count(edit->ctx, change, "slide", original.index + 2);
    return list_copy(&page, &copier, original.part, original.index + 1);
}

static int open_source(Deck **out, Edit *edit, const char *path) {
    int file;
    Sniffed kind;
    TRY(edit->host->open_file(&file, edit->host->self, path));
    TRY(sniff_file(&kind, edit->ctx, file, path));
    if (kind.family != FAMILY_DECK || !kind.package)
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT,
                    "Name a pptx file. office_convert makes one from an older format.", "%s is %s", path, kind.format);
    TRY(data_links_adopt(edit, kind.package, path));
    return deck_open(out, kind.package);
}

/* What lies at a fixed place keeps its place on a slide of another size, and its proportions. */
static void rescale(Page *page, Box from, Box to) {
    double scale = MIN((double)to.width / (double)from.width, (double)to.height / (double)from.height);
    EACH_CHILD (shape, from.width != to.width || from.height != to.height ? page->tree : NULL) {
        Box box = page_box_of(page, shape);
        if (!shape_is(shape) || !shape_transform(shape))
            continue;
        box = (Box){to.width / 2 + (int64_t)(((double)box.x - (double)from.width / 2) * scale),
                    to.height / 2 + (int64_t)(((double)box.y - (double)from.height / 2) * scale),
                    (int64_t)((double)box.width * scale), (int64_t)((double)box.height * scale)};
        if (xml_is(shape, "p:graphicFrame"))
            page_move_shape(page, shape, box);
        else
            shape_set_box(page->ctx, shape, box);
    }
}

static int naturalise(Page *page, const Copier *copier, Deck *source, Part *original) {
    XmlNode *styles;
    Part *layout;
    TRY(part_related_xml(&styles, source->package->main, "tableStyles"));
    EACH_BELOW (used, page->tree, "a:tableStyleId")
        if (xml_child_with(styles, NULL, "styleId", xml_text(used)))
            TRY(slide_table_style_add(page->editor,
                                      xml_copy(page->ctx, xml_child_with(styles, NULL, "styleId", xml_text(used)))));
    TRY(part_related(&layout, page->part, "slideLayout"));
    if (copier->keeps_design || !layout)
        return 0;
    TRY(slide_lineage(&page->styling.lineage, original));
    rescale(page, deck_box(source), deck_box(page->editor->deck));
    return page_set_layout(page, layout, false);
}

int pptx_copy_slides(Edit *edit, const Json *op, Json *change) {
    Copier copier = {.editor = edit->model, .keeps_design = json_boolean(op, "keep_design", false)};
    Deck *source;
    PartList chosen = {0};
    Part *copy;
    Page page;
    bool *wanted;
    size_t position;
    TRY(slide_position(&position, copier.editor, op));
    TRY(open_source(&source, edit, json_string(op, "from", "")));
    TRY(selection_parse(&wanted, edit->ctx, json_get(op, "slides"), source->slides.count, "slide"));
    copier.source = source->package;
    EACH (slide, &source->slides) {
        if (!wanted[slide - source->slides.items] || !slide->part || map_get(&copier.copies, slide->part->name))
            continue;
        TRY(copy_of(&copy, &copier, slide->part));
        TRY(LIST_ADD(edit->ctx, &chosen, slide->part));
    }
    TRY(copy_the_rest(&copier));
    json_add_count(edit->ctx, change, "slide", position + 1);
    json_add_count(edit->ctx, change, "slides", chosen.count);
    EACH (original, &chosen) {
        TRY(list_copy(&page, &copier, *original, position++));
        TRY(naturalise(&page, &copier, source, *original));
    }
    Box theirs = deck_box(source), ours = deck_box(copier.editor->deck);
    if (copier.keeps_design && (theirs.width != ours.width || theirs.height != ours.height))
        context_warn(edit->ctx, "slide_size_differs",
                     "The copied slides were designed for another slide size, and keep their positions.");
    return 0;
}
