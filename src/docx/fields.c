#include "docx/fields.h"

#include "docx/line.h"
#include "text/buttons.h"

/* Between quotes, a backslash goes before a quote or a backslash that is meant as such. */
static const char *take_quoted(Context *ctx, const char **rest) {
    BUFFER(word, ctx);
    const char *at = *rest + 1;
    for (; *at && *at != '"'; at++) {
        at += *at == '\\' && (at[1] == '"' || at[1] == '\\');
        buffer_put(&word, *at);
    }
    *rest = at + (*at != 0);
    return buffer_keep(&word, ctx);
}

static int split_words(Field *field, Context *ctx) {
    for (const char *at = field->instruction; *(at += strspn(at, " \t\n"));) {
        size_t size = strcspn(at, " \t\n\"");
        const char *word = size ? slice_copy(ctx, (Slice){at, size}) : take_quoted(ctx, &at);
        TRY(LIST_ADD(ctx, &field->words, word));
        at += size;
    }
    return 0;
}

static int add_field(FieldList *out, Context *ctx, Field field) {
    TRY(split_words(&field, ctx));
    return LIST_ADD(ctx, out, field);
}

/* A w:fldSimple bears no mark of its own, so it is deleted or moved away when all of its result is. */
static bool is_gone(const Field *simple) {
    if (!xml_find(simple->begin, "w:del") && !xml_find(simple->begin, "w:moveFrom"))
        return false;
    EACH_BELOW (text, simple->begin, simple->is_in_code ? "w:instrText" : "w:t")
        if (!word_is_deleted(text))
            return false;
    return true;
}

int fields_scan(FieldList *out, Context *ctx, const XmlNode *top) {
    enum { LONGEST_INSTRUCTION = 2000 };
    FieldList open = {0};
    EACH_BELOW (node, top, NULL) {
        /* This runs over whole documents, and few names start as those of a field's parts do. */
        if (node->name[0] != 'w' || node->name[1] != ':' || (node->name[2] != 'f' && node->name[2] != 'i'))
            continue;
        Field *inner = open.count ? &open.items[open.count - 1] : NULL;
        if (xml_is(node, "w:instrText") && inner && !inner->separate &&
            strlen(inner->instruction) < LONGEST_INSTRUCTION)
            inner->instruction = text_format(ctx, "%s%s", inner->instruction, xml_text(node));
        if (!text_starts(node->name, "w:fld") || word_is_deleted(node))
            continue;
        const char *type = xml_get(node, "w:fldCharType");
        Field field = {node, .instruction = "", .is_nested = inner,
                       .is_in_code = inner && (!inner->separate || inner->is_in_code)};
        if (xml_is(node, "w:fldSimple")) {
            field.separate = field.end = node;
            field.instruction = text_or(xml_get(node, "w:instr"), "");
            if (!is_gone(&field))
                TRY(add_field(out, ctx, field));
        } else if (text_equal(type, "begin")) {
            TRY(LIST_ADD(ctx, &open, field));
        } else if (inner && text_equal(type, "separate")) {
            inner->separate = node;
        } else if (inner && text_equal(type, "end")) {
            inner->end = node;
            open.count--;
            TRY(add_field(out, ctx, *inner));
        }
    }
    return 0;
}

bool field_is(const Field *field, const char *type) {
    return field->words.count && text_equal_caseless(field->words.items[0], type);
}

const char *field_argument(const Field *field) {
    return field->words.count > 1 ? field->words.items[1] : "";
}

const char *field_switch(const Field *field, const char *name) {
    for (size_t index = 1; index < field->words.count; index++)
        if (text_equal_caseless(field->words.items[index], name))
            return index + 1 < field->words.count && *field->words.items[index + 1] != '\\'
                       ? field->words.items[index + 1]
                       : "";
    return NULL;
}

int field_result_runs(NodeList *out, Context *ctx, const Field *field) {
    const XmlNode *top = field->begin == field->end ? field->begin : NULL;
    *out = (NodeList){0};
    if (!field->end || !field->separate)
        return 0;
    if (!top && field->separate->parent == field->end->parent)
        return 0;
    for (XmlNode *node = xml_find_next(field->separate, top, NULL);
         node && node != field->end && node != field->end->parent; node = xml_find_next(node, top, NULL))
        if (xml_is(node, "w:r") && !word_is_deleted(node))
            TRY(LIST_ADD(ctx, out, node));
    return 0;
}

const char *field_result(Context *ctx, const Field *field) {
    NodeList runs;
    BUFFER(text, ctx);
    if (field_result_runs(&runs, ctx, field))
        return "";
    EACH (run, &runs) {
        line_add_text(&text, *run);
        EACH_NAMED (code, field->is_in_code ? *run : NULL, "w:instrText")
            buffer_add(&text, xml_text(code));
    }
    return buffer_keep(&text, ctx);
}

bool field_is_button(const Field *field) {
    return field->begin != field->end && (field_is(field, "MACROBUTTON") || field_is(field, "GOTOBUTTON"));
}

int buttons_note_shown(Map *out, Context *ctx, const XmlNode *paragraph) {
    ButtonScan scan = {0};
    BUFFER(shown, ctx);
    EACH_BELOW (node, paragraph, NULL) {
        if (!xml_is_any(node, "w:fldChar w:instrText") || word_is_deleted(node))
            continue;
        shown.size = 0;
        buttons_pass(&shown, &scan, node);
        if (shown.size)
            TRY(node_map_put(ctx, out, node, slice_keep(ctx, buffer_slice(&shown)).data));
    }
    return 0;
}

int field_freeze(NodeList *unwanted, Context *ctx, const Field *field) {
    bool is_link = (field_is(field, "REF") || field_is(field, "NOTEREF")) && field_switch(field, "\\h") &&
                   !field->is_nested && !xml_ancestor(field->begin, "w:hyperlink");
    const char *link = is_link ? text_format(ctx, "HYPERLINK \\l \"%s\"", field_argument(field)) : NULL;
    if (field->begin == field->end && is_link) {
        xml_set(ctx, field->begin, "w:instr", link);
        return 0;
    }
    const XmlNode *last = field->separate ? field->separate : field->end;
    for (XmlNode *node = field->begin; node; node = node == last ? NULL : xml_find_next(node, NULL, NULL)) {
        if (link && xml_is(node, "w:instrText")) {
            xml_set_spaced_text(ctx, node, link);
            link = NULL;
        } else if (xml_is_any(node, "w:fldChar w:instrText w:fldSimple") &&
                   !(is_link && (node == field->begin || node == last))) {
            TRY(LIST_ADD(ctx, unwanted, node));
        }
    }
    return is_link || last == field->end ? 0 : LIST_ADD(ctx, unwanted, field->end);
}

void fields_drop(const NodeList *unwanted) {
    EACH (node, unwanted)
        xml_is(*node, "w:fldSimple") ? xml_unwrap(*node) : xml_remove(*node);
}
