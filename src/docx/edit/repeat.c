#include "docx/edit/repeat.h"

#include "base/unicode.h"
#include "docx/compose/compose.h"
#include "docx/core/clauses.h"
#include "docx/core/cut_fields.h"
#include "docx/edit/links.h"
#include "docx/refresh/refresh.h"

/* A bookmark of the copy. While it is set aside, two empty elements keep its place. */
typedef struct Bookmark {
    XmlNode *start, *end, *start_place, *end_place;
    const char *name; /* The one that it will have. NULL while nothing needs it. */
} Bookmark;

typedef struct Bookmarks {
    DocumentEditor *editor;
    Context *scratch;
    LIST(Bookmark *) all;
    Map by_name; /* In lower case. */
} Bookmarks;

int notes_below(NodeList *out, Context *ctx, DocumentEditor *editor, const XmlNode *top) {
    *out = (NodeList){0};
    EACH_BELOW (reference, top, NULL) {
        XmlNode *note = NULL;
        if (xml_is_any(reference, "w:footnoteReference w:endnoteReference"))
            TRY(editor_note(&note, editor, reference));
        if (note)
            TRY(LIST_ADD(ctx, out, note));
    }
    return 0;
}

/* Those that lie wholly in the copy. One that stands for a data link is left to the fill. */
static int find_bookmarks(Bookmarks *bookmarks, const XmlNode *copy) {
    Context *scratch = bookmarks->scratch;
    Map ends = {0};
    EACH_BELOW (end, copy, "w:bookmarkEnd")
        TRY(map_put(scratch, &ends, text_or(xml_get(end, "w:id"), ""), end));
    EACH_BELOW (start, copy, "w:bookmarkStart") {
        XmlNode *variable, *end = map_get(&ends, xml_get(start, "w:id"));
        TRY(link_variable(&variable, bookmarks->editor, start));
        if (variable || !end || !xml_get(start, "w:name"))
            continue;
        Bookmark *bookmark = NEW(scratch, Bookmark);
        NEED(bookmark);
        *bookmark = (Bookmark){.start = start, .end = end};
        TRY(map_put(scratch, &ends, xml_get(start, "w:id"), NULL));
        TRY(map_put(scratch, &bookmarks->by_name, text_lower(scratch, xml_get(start, "w:name")), bookmark));
        TRY(LIST_ADD(scratch, &bookmarks->all, bookmark));
    }
    return 0;
}

static XmlNode *exchange(XmlNode *node, XmlNode *other) {
    xml_insert_before(node, other);
    xml_remove(node);
    return other;
}

/* What a reference within the copy has to say for a name. NULL if the bookmark is elsewhere. */
static const char *own_name(Bookmarks *bookmarks, const char *name) {
    Bookmark *bookmark = name ? map_get(&bookmarks->by_name, text_lower(bookmarks->scratch, name)) : NULL;
    if (!bookmark)
        return NULL;
    /* What a reference to it shows depends on whether it is hidden. */
    if (!bookmark->name)
        bookmark->name = bookmark_new_name(bookmarks->editor, *name == '_' ? "_Ref" : "Ref");
    return bookmark->name;
}

/* An instruction may be split over runs anywhere, so the first of them takes it all. */
static void set_instruction(Context *ctx, const Field *field, const XmlNode *top, const char *instruction) {
    if (field->begin == field->end) {
        xml_set(ctx, field->begin, "w:instr", instruction);
        return;
    }
    for (XmlNode *node = xml_find_next(field->begin, top, NULL); node && !xml_is(node, "w:fldChar");
         node = xml_find_next(node, top, NULL)) {
        if (!xml_is(node, "w:instrText"))
            continue;
        xml_set_spaced_text(ctx, node, instruction);
        instruction = "";
    }
}

/* The bookmark that a field names, or NULL. */
static const char *field_target(const Field *field) {
    if (field_is(field, "REF") || field_is(field, "PAGEREF") || field_is(field, "NOTEREF"))
        return field_argument(field);
    return field_is(field, "HYPERLINK") ? field_switch(field, "\\l") : NULL;
}

static const char *link_target(const XmlNode *link) {
    return xml_get(link, "r:id") ? NULL : xml_get(link, "w:anchor");
}

static const char *instruction_naming(Context *ctx, const Field *field, const char *name) {
    const char *target = field_target(field),
               *at = strstr(strstr(field->instruction, field->words.items[0]) + strlen(field->words.items[0]), target);
    return at ? text_format(ctx, "%.*s%s%s", SLICE_ARGS(slice_between(field->instruction, at)), name,
                            at + strlen(target))
              : text_copy(ctx, field->instruction);
}

static int point_references(Bookmarks *bookmarks, XmlNode *top) {
    Context *ctx = bookmarks->editor->ctx;
    FieldList fields = {0};
    EACH_BELOW (link, top, "w:hyperlink") {
        const char *name = own_name(bookmarks, link_target(link));
        if (name)
            xml_set(ctx, link, "w:anchor", name);
    }
    TRY(fields_scan(&fields, bookmarks->scratch, top));
    EACH (field, &fields) {
        const char *name = own_name(bookmarks, field_target(field));
        if (name)
            set_instruction(ctx, field, top, instruction_naming(ctx, field, name));
    }
    return 0;
}

/* A table of contents is written anew, with links of its own. */
static bool is_in_contents(const DocumentEditor *editor, const XmlNode *node) {
    const XmlNode *paragraph = xml_ancestor(node, "w:p");
    return paragraph && is_contents_entry(editor->document, paragraph);
}

/* The links and the fields that name a bookmark and are not deleted, in all stories. */
static int list_references(NodeList *links, FieldList *fields, Context *ctx, DocumentEditor *editor) {
    NodeList stories;
    TRY(address_scope(&stories, editor, NULL));
    EACH (root, &stories) {
        TRY(fields_scan(fields, ctx, *root));
        EACH_BELOW (link, *root, "w:hyperlink")
            if (link_target(link) && !is_in_contents(editor, link) && !word_is_deleted(xml_find(link, "w:r")))
                TRY(LIST_ADD(ctx, links, link));
    }
    for (size_t index = fields->count; index--;)
        if (!field_target(&fields->items[index]) || is_in_contents(editor, fields->items[index].begin))
            LIST_REMOVE(fields, index);
    return 0;
}

static int note_targets(Repeating *repeating) {
    Context *ctx = repeating->editor->ctx;
    SCRATCH(scratch, ctx);
    NodeList links = {0};
    FieldList fields = {0};
    TRY(list_references(&links, &fields, &scratch, repeating->editor));
    EACH (link, &links)
        TRY(map_put(ctx, &repeating->targets, text_lower(ctx, link_target(*link)), repeating));
    EACH (field, &fields)
        TRY(map_put(ctx, &repeating->targets, text_lower(ctx, field_target(field)), repeating));
    return map_put(ctx, &repeating->targets, "", repeating);
}

/* A bookmark has one place, and the original needs its own if the fill is rejected. So the first copy gets another. */
static int name_heirs(Repeating *repeating, Bookmarks *bookmarks) {
    Context *ctx = repeating->editor->ctx;
    if (!repeating->targets.count)
        TRY(note_targets(repeating));
    EACH (bookmark, &bookmarks->all) {
        const char *name = xml_get((*bookmark)->start, "w:name"), *key = text_lower(ctx, name);
        if (map_get(&repeating->targets, key))
            TRY(map_put(ctx, &repeating->heirs, key, own_name(bookmarks, name)));
    }
    return 0;
}

static const char *heir_of(const Repeating *repeating, const char *name) {
    return name ? map_get(&repeating->heirs, text_lower(repeating->editor->ctx, name)) : NULL;
}

/* Word cannot track a change within a link's tag or a simple field's, so each is deleted and inserted whole. */
static int replace_link(DocumentEditor *editor, XmlNode *link, const char *name) {
    XmlNode *holder = xml_new(editor->ctx, "holder");
    xml_set(editor->ctx, xml_append(holder, xml_copy(editor->ctx, link)), "w:anchor", name);
    TRY(copy_make_distinct(editor, holder));
    TRY(settle_below(&(Settling){.editor = editor, .accepts = true}, holder));
    inlines_insert_after(editor, link, holder);
    return content_delete(editor, link);
}

static int replace_field(DocumentEditor *editor, const Field *field, const char *name) {
    Context *ctx = editor->ctx;
    XmlNode *holder = xml_new(ctx, "holder");
    NodeList runs;
    TRY(field_result_runs(&runs, ctx, field));
    runs_add_field(ctx, holder, xml_child(runs.count ? runs.items[0] : NULL, "w:rPr"),
                   slice_copy(ctx, slice_trim(slice_of(instruction_naming(ctx, field, name)))),
                   field_result(ctx, field));
    return field_replace(editor, field, holder);
}

int repeat_point_outer_references(Repeating *repeating) {
    DocumentEditor *editor = repeating->editor;
    SCRATCH(scratch, editor->ctx);
    NodeList links = {0};
    FieldList fields = {0};
    if (!repeating->heirs.count)
        return 0;
    TRY(list_references(&links, &fields, &scratch, editor));
    EACH (field, &fields)
        if (heir_of(repeating, field_target(field)))
            TRY(replace_field(editor, field, heir_of(repeating, field_target(field))));
    EACH (link, &links)
        if (heir_of(repeating, link_target(*link)))
            TRY(replace_link(editor, *link, heir_of(repeating, link_target(*link))));
    return 0;
}

static int put_back(DocumentEditor *editor, const Bookmark *bookmark) {
    Context *ctx = editor->ctx;
    if (!bookmark->name) {
        xml_remove(bookmark->start_place);
        xml_remove(bookmark->end_place);
        return 0;
    }
    xml_set(ctx, exchange(bookmark->start_place, bookmark->start), "w:name", bookmark->name);
    xml_set_integer(ctx, bookmark->start, "w:id", editor_next_id(editor));
    xml_set(ctx, exchange(bookmark->end_place, bookmark->end), "w:id", xml_get(bookmark->start, "w:id"));
    return map_put(ctx, &editor->bookmarks, text_lower(ctx, bookmark->name), bookmark->start);
}

static size_t count_items(const Numbering *numbering, const XmlNode *top, const char *list) {
    size_t count = 0;
    EACH_BELOW (paragraph, top, "w:p")
        count += text_equal(numbering_place(numbering, paragraph).list, list);
    return count;
}

static const XmlNode *start_override(const XmlNode *list) {
    return xml_child(xml_child_with(list, "w:lvlOverride", "w:ilvl", "0"), "w:startOverride");
}

/* Lists of one definition share their count, unless one says where it starts. */
static bool may_count_on(const XmlNode *list) {
    EACH_NAMED (other, start_override(list) ? NULL : list->parent, "w:num")
        if (other != list && text_equal(word_value(other, "w:abstractNumId"), word_value(list, "w:abstractNumId")))
            return true;
    return false;
}

/* A list starts again under each copy's heading, and so do several items after some words. Any other numbers the copies
 * themselves, or goes on from the text around them. */
static bool starts_again(const DocumentEditor *editor, const Numbering *numbering, const XmlNode *copy,
                         const XmlNode *place, const XmlNode *first) {
    ListPlace own = numbering_place(numbering, first);
    bool has_heading = false, has_words = false;
    if (own.level || text_equal(own.format, "bullet") || paragraph_heading_level(editor->document, first))
        return false;
    for (const XmlNode *earlier = xml_find(copy, "w:p"); earlier != first;
         earlier = xml_find_next(earlier, copy, "w:p")) {
        if (numbering_place(numbering, earlier).definition == own.definition)
            return false;
        has_heading |= paragraph_heading_level(editor->document, earlier) > 0;
        has_words |= xml_find(earlier, "w:t") && !xml_ancestor(first, "w:tr");
    }
    size_t outermost = 0;
    EACH_BELOW (paragraph, copy, "w:p") {
        ListPlace item = numbering_place(numbering, paragraph);
        outermost += text_equal(item.list, own.list) && !item.level;
    }
    if ((!has_heading && (!has_words || outermost < 2)) || may_count_on(numbering_list(numbering, own.list)))
        return false;
    /* Within another copy, the original is not in the document yet. */
    while (xml_is_element(place->parent))
        place = place->parent;
    size_t outside = xml_is(place, "holder") ? count_items(numbering, editor->body, own.list) : 0;
    return outside + count_items(numbering, place, own.list) == count_items(numbering, copy, own.list);
}

static int add_restarted(const char **id, DocumentEditor *editor, const Numbering *numbering, const char *original) {
    Context *ctx = editor->ctx;
    XmlNode *list = xml_copy(ctx, numbering_list(numbering, original));
    xml_set(ctx, list, "w16cid:durableId", NULL);
    if (!start_override(list)) {
        XmlNode *level = xml_child_with(list, "w:lvlOverride", "w:ilvl", "0");
        if (!level)
            level = xml_insert_after(xml_child(list, "w:abstractNumId"),
                                     xml_build(ctx, NULL, "<w:lvlOverride w:ilvl='0'/>"));
        xml_prepend(level, xml_build(ctx, NULL, "<w:startOverride w:val='%s'/>",
                                     text_or(word_value(numbering_level(numbering, original, 0), "w:start"), "0")));
    }
    return numbering_add_list(id, editor, list);
}

static int restart_lists(Repeating *repeating, XmlNode *copy, const XmlNode *place) {
    DocumentEditor *editor = repeating->editor;
    SCRATCH(scratch, editor->ctx);
    Numbering numbering;
    Map heirs = {0}; /* By each list of the copy: the one that it is to be. */
    if (xml_count(copy, NULL) < 2 && !xml_child(copy, "w:tbl") && !xml_child(copy, "w:tr"))
        return 0;
    TRY(clauses_numbering(&numbering, &scratch, editor->document));
    EACH_BELOW (paragraph, copy, "w:p") {
        const char *list = numbering_place(&numbering, paragraph).list, *heir = list;
        if (!list || map_get(&heirs, list))
            continue;
        const char *key = text_format(&scratch, "%p %s", (const void *)place, list);
        if (!map_get(&repeating->restarts, key))
            TRY(map_put(editor->ctx, &repeating->restarts, text_copy(editor->ctx, key),
                        starts_again(editor, &numbering, copy, place, paragraph) ? "yes" : "no"));
        if (text_equal(map_get(&repeating->restarts, key), "yes"))
            TRY(add_restarted(&heir, editor, &numbering, list));
        TRY(map_put(&scratch, &heirs, list, heir));
    }
    EACH_BELOW (paragraph, copy, "w:p") {
        ListPlace item = numbering_place(&numbering, paragraph);
        if (item.list && !text_equal(map_get(&heirs, item.list), item.list))
            list_set_number(editor->ctx, paragraph, map_get(&heirs, item.list), item.level);
    }
    return 0;
}

int repeat_make_distinct(Repeating *repeating, XmlNode *copy, const XmlNode *place, bool is_first) {
    DocumentEditor *editor = repeating->editor;
    bool inherits = is_first && !editor->tracking;
    SCRATCH(scratch, editor->ctx);
    Bookmarks bookmarks = {.editor = editor, .scratch = &scratch};
    NodeList notes;
    TRY(find_bookmarks(&bookmarks, copy));
    EACH (each, &bookmarks.all) {
        Bookmark *bookmark = *each;
        bookmark->start_place = exchange(bookmark->start, xml_new(editor->ctx, "holder"));
        bookmark->end_place = exchange(bookmark->end, xml_new(editor->ctx, "holder"));
        bookmark->name = inherits ? xml_get(bookmark->start, "w:name") : NULL;
    }
    TRY(copy_make_distinct(editor, copy));
    if (bookmarks.all.count && is_first && !inherits)
        TRY(name_heirs(repeating, &bookmarks));
    if (bookmarks.all.count && !inherits) {
        TRY(point_references(&bookmarks, copy));
        TRY(notes_below(&notes, &scratch, editor, copy));
        EACH (note, &notes)
            TRY(point_references(&bookmarks, *note));
    }
    EACH (bookmark, &bookmarks.all)
        TRY(put_back(editor, *bookmark));
    return restart_lists(repeating, copy, place);
}
