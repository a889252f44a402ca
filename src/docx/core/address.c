#include "docx/core/address.h"

#include "docx/core/clauses.h"
#include "docx/core/concordance.h"
#include "docx/core/page_starts.h"
#include "docx/core/track.h"

bool is_contents_entry(const Document *document, const XmlNode *paragraph) {
    return slice_starts_caseless(slice_of(word_value(paragraph_style(document, paragraph), "w:name")), "toc ") &&
           !text_equal_caseless(word_value(paragraph_style(document, paragraph), "w:name"), "TOC Heading");
}

typedef struct Holders {
    Replacement *search;
    NodeList whole, partial;
} Holders;

static int try_paragraph(Holders *holders, const DocumentEditor *editor, Buffer *text, XmlNode *paragraph) {
    Replacement *search = holders->search;
    text->size = 0;
    line_add_text(text, paragraph);
    Slice trimmed = slice_trim(buffer_slice(text));
    TRY(replacement_match(search, trimmed));
    if (!search->matches.count || xml_ancestor(paragraph, "mc:Fallback") ||
        is_contents_entry(editor->document, paragraph))
        return 0;
    bool is_whole = search->matches.items[0].end - search->matches.items[0].start == trimmed.size;
    return LIST_ADD(search->ctx, is_whole ? &holders->whole : &holders->partial, paragraph);
}

/* Without a match, the whole body is read, for the sake of the hint. */
static int find_holders(Holders *holders, Context *scratch, DocumentEditor *editor, const char *phrase) {
    Json *op = json_new_object(scratch);
    NodeList candidates;
    bool is_known;
    BUFFER(text, scratch);
    json_add_string(scratch, op, "find", phrase);
    TRY(replacement_open(&holders->search, scratch, op));
    TRY(concordance_find(&is_known, &candidates, scratch, editor, phrase));
    EACH (paragraph, &candidates)
        if (xml_ancestor(*paragraph, "w:body"))
            TRY(try_paragraph(holders, editor, &text, *paragraph));
    if (holders->whole.count || holders->partial.count)
        return 0;
    EACH_BELOW (paragraph, editor->body, "w:p")
        TRY(try_paragraph(holders, editor, &text, paragraph));
    /* What the body does not have may be in a note. */
    for (int kind = 0; kind < 2 && !holders->whole.count && !holders->partial.count; kind++) {
        XmlNode *notes;
        TRY(part_related_xml(&notes, editor->main, kind ? "endnotes" : "footnotes"));
        EACH_BELOW (paragraph, notes, "w:p")
            TRY(try_paragraph(holders, editor, &text, paragraph));
    }
    return 0;
}

/* A paragraph that is just that text wins over those that hold it. */
static int find_by_text(XmlNode **out, DocumentEditor *editor, const char *phrase) {
    SCRATCH(scratch, editor->ctx);
    Context *ctx = &scratch;
    Holders holders = {0};
    TRY(find_holders(&holders, ctx, editor, phrase));
    const NodeList *found = holders.whole.count ? &holders.whole : &holders.partial;
    TextList ids = {0};
    EACH (paragraph, found)
        TRY(LIST_ADD(ctx, &ids, text_or(document_block_id(editor->document, *paragraph), "a new one")));
    if (found->count > 1)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    text_format(ctx, "Give more of the text, or an id: %s.", text_join(ctx, &ids, 8)),
                    "%zu paragraphs have \"%s\"", found->count, text_brief(ctx, phrase, 80));
    *out = found->count ? found->items[0] : NULL;
    return *out ? 0 : suggest_no_match(ctx, &holders.search->unmatched, phrase);
}

/* "[^2]" or "[^e2]", as the views spell a note. */
static bool is_note_address(const char *address) {
    const char *number = text_starts(address, "[^") ? address + 2 + (address[2] == 'e') : "";
    return is_digit(*number) && text_equal(number + strspn(number, "0123456789"), "]");
}

static int find_note(XmlNode **out, DocumentEditor *editor, const char *address) {
    bool is_endnote = address[2] == 'e';
    XmlNode *reference = xml_new(editor->ctx, is_endnote ? "w:endnoteReference" : "w:footnoteReference"), *note;
    const char *number = address + 2 + is_endnote;
    xml_set(editor->ctx, reference, "w:id", slice_copy(editor->ctx, (Slice){number, strlen(number) - 1}));
    TRY(editor_note(&note, editor, reference));
    *out = text_equal(text_or(xml_get(note, "w:type"), "normal"), "normal") ? xml_find(note, "w:p") : NULL;
    return *out ? 0
                : FAIL(editor->ctx, QUIRE_NOT_FOUND, "The markdown view lists the notes after the body.",
                       "there is no note %s", address);
}

/* The last block of the note that is named; else the block itself. */
static XmlNode *last_of_named(XmlNode *block, const char *address) {
    for (XmlNode *next = is_note_address(address) ? block : NULL; next; next = xml_next(next, NULL))
        block = xml_is_any(next, BLOCK_ELEMENTS) ? next : block;
    return block;
}

int address_block(XmlNode **out, DocumentEditor *editor, const char *address) {
    Context *ctx = editor->ctx;
    if (is_note_address(address))
        return find_note(out, editor, address);
    Slice bare = slice_of(address);
    if (bare.size > 2 && *address == '[' && text_ends(address, "]") &&
        is_block_id(slice_copy(ctx, (Slice){address + 1, bare.size - 2})))
        address = slice_copy(ctx, (Slice){address + 1, bare.size - 2});
    if (text_is_empty(address))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give an id from office_parse, or text that only one paragraph has.",
                    "no block is named");
    if (!is_block_id(address))
        return find_by_text(out, editor, address);
    *out = map_get(&editor->document->blocks_by_id, address);
    if (!*out)
        return FAIL(ctx, QUIRE_NOT_FOUND,
                    "An id changes with its block's text. Read the document again with office_parse, or name the block "
                    "by some of its text.",
                    "there is no block %s", address);
    if (editor_part_of(editor, *out) != editor->main)
        return FAIL(ctx, QUIRE_NOT_FOUND, "Name a block that is still there.",
                    "block %s was removed by an earlier operation", address);
    return 0;
}

int address_table(XmlNode **out, DocumentEditor *editor, const Json *op) {
    const char *address = json_string(op, "table", "");
    XmlNode *block;
    TRY(address_block(&block, editor, address));
    *out = xml_is(block, "w:tbl") ? block : xml_ancestor(block, "w:tbl");
    return *out ? 0
                : FAIL(editor->ctx, QUIRE_INVALID_ARGUMENT, "The outline view lists the tables' ids.",
                       "\"%s\" is not a table, nor in one", text_brief(editor->ctx, address, 60));
}

static int section_end(XmlNode **out, DocumentEditor *editor, XmlNode *heading) {
    TRY(clause_end(out, editor->document, heading));
    return *out ? 0
                : FAIL(editor->ctx, QUIRE_INVALID_ARGUMENT,
                       "Name a heading or a numbered clause, or give the first and last blocks.",
                       "\"%s\" is neither a heading nor a clause, so it has no section",
                       text_brief(editor->ctx, line_text(editor->ctx, heading), 60));
}

/* Climbs from both to the children of what holds them both. */
static void make_siblings(XmlNode **first, XmlNode **last) {
    for (XmlNode *a = *first; a; a = a->parent) {
        for (XmlNode *b = *last; b; b = b->parent) {
            if (a->parent == b->parent) {
                *first = a;
                *last = b;
                return;
            }
        }
    }
}

int address_range(NodeList *out, DocumentEditor *editor, const Json *op, const char *key) {
    XmlNode *first, *last;
    *out = (NodeList){0};
    TRY(address_block(&first, editor, json_string(op, key, "")));
    last = last_of_named(first, json_string(op, key, ""));
    if (json_get(op, "through"))
        TRY(address_block(&last, editor, json_string(op, "through", "")));
    if (json_boolean(op, "section", false))
        TRY(section_end(&last, editor, last));
    make_siblings(&first, &last);
    for (XmlNode *node = xml_is_any(first, BLOCK_ELEMENTS) ? first : NULL; node; node = xml_next(node, NULL)) {
        TRY(LIST_ADD(editor->ctx, out, node));
        if (node == last)
            return 0;
    }
    return FAIL(editor->ctx, QUIRE_INVALID_ARGUMENT,
                "Name the earlier block first, and stay within one cell of a table.", "through does not follow %s",
                key);
}

int address_scope(NodeList *out, DocumentEditor *editor, const Json *op) {
    PartList stories;
    if (json_get(op, "in"))
        return address_range(out, editor, op, "in");
    *out = (NodeList){0};
    TRY(document_stories(&stories, editor->document));
    EACH (part, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        TRY(LIST_ADD(editor->ctx, out, root));
    }
    return 0;
}

int address_place(Place *out, DocumentEditor *editor, const Json *op) {
    const char *after = json_string(op, "after", NULL), *before = json_string(op, "before", NULL),
               *section = json_string(op, "after_section", NULL), *at = json_string(op, "at", NULL);
    if (!!after + !!before + !!section + !!at > 1)
        return FAIL(editor->ctx, QUIRE_INVALID_ARGUMENT, "Give one of after, after_section, before and at.",
                    "more than one place is given");
    if (!after && !before && !section) {
        XmlNode *next = text_equal(at, "start") ? xml_child(editor->body, NULL) : final_section(editor),
                *last = editor->body->last;
        *out = (Place){editor->body, next,
                       text_equal(at, "start") ? next
                       : next                  ? xml_previous(next, NULL)
                       : xml_is_element(last)  ? last
                                               : xml_previous(last, NULL),
                       NULL, false};
        return 0;
    }
    XmlNode *block;
    TRY(address_block(&block, editor, text_or(after, text_or(before, section))));
    if (before && xml_is_any(block->parent, "w:footnote w:endnote") && !xml_previous(block, "w:p"))
        return FAIL(editor->ctx, QUIRE_INVALID_ARGUMENT, "Insert after it, or use replace.",
                    "a note starts with its number, so nothing can go before its first paragraph");
    if (after)
        block = last_of_named(block, after);
    XmlNode *head = section ? block : NULL;
    if (section)
        TRY(section_end(&block, editor, block));
    NEED(block);
    const XmlNode *page_break = section ? closing_page_break(editor, head, block) : NULL;
    if (page_break)
        block = block_beside(page_break, xml_previous);
    *out = (Place){block->parent, before ? block : xml_next(block, NULL), block, head, false};
    /* A bookmark around a whole block may stand outside it, and is not to take in what is put beside that. */
    while (!before && xml_is(out->next, "w:bookmarkEnd"))
        out->next = xml_next(out->next, NULL);
    while (before && xml_is(xml_previous(out->next, NULL), "w:bookmarkStart"))
        out->next = xml_previous(out->next, NULL);
    /* Beside the only paragraph of a control means beside the control. */
    if (xml_is(block->parent, "w:sdtContent") && !xml_previous(block, NULL) && !xml_next(block, NULL) &&
        !xml_is(block->parent->parent->parent, "w:tr"))
        *out = (Place){block->parent->parent->parent,
                       before ? block->parent->parent : xml_next(block->parent->parent, NULL), block, head, false};
    return 0;
}

void place_insert(DocumentEditor *editor, const Place *place, XmlNode *holder) {
    Context *ctx = editor->ctx;
    if (!holder)
        return;
    XmlNode *section = holder->first && !xml_find(holder, "w:sectPr") ? place_closing_break(place) : NULL,
            *before = section && !block_shows_anything(place->near) ? place->near : place->next;
    before ? xml_insert_before(before, holder) : xml_append(place->parent, holder);
    XmlNode *next = xml_next(holder, NULL);
    while (next && !xml_is_any(next, BLOCK_ELEMENTS))
        next = xml_next(next, NULL);
    if (xml_is(holder->first, "w:tbl") && xml_is(block_beside(holder, xml_previous), "w:tbl"))
        xml_prepend(holder, xml_new(ctx, "w:p"));
    if (xml_is(holder->last, "w:tbl") && (!next || xml_is(next, "w:tbl")))
        xml_add(ctx, holder, "w:p");
    track_inserted(editor, holder, "w:ins");
    if (section && before != place->near)
        section_extend(editor, section, holder->last);
    xml_unwrap(holder);
}

int style_address(const char **id, DocumentEditor *editor, const char *name, const char *type) {
    Document *document = editor->document;
    TextList names = {0};
    *id = !document_style(document, name) && map_get(&document->styles_by_id, name) ? name : NULL;
    if (!*id)
        TRY(document_style_id(id, document, name));
    const XmlNode *style = map_get(&document->styles_by_id, *id),
                  *linked = map_get(&document->styles_by_id, word_value(style, "w:link"));
    style = text_equal(xml_get(linked, "w:type"), type) ? linked : style;
    *id = xml_get(style, "w:styleId");
    if (*id && text_equal(text_or(xml_get(style, "w:type"), "paragraph"), type))
        return 0;
    EACH_NAMED (other, document->styles, "w:style")
        if (text_equal(xml_get(other, "w:type"), type) && word_value(other, "w:name"))
            TRY(LIST_ADD(editor->ctx, &names, word_value(other, "w:name")));
    return FAIL(editor->ctx, QUIRE_NOT_FOUND,
                suggest_hint(editor->ctx, name, text_format(editor->ctx, "%s styles", type), &names),
                "there is no %s style \"%s\"", type, text_brief(editor->ctx, name, 60));
}
