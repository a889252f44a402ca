#include "docx/core/concordance.h"

#include "base/phrases.h"
#include "base/unicode.h"
#include "text/walk.h"

#include <utf8proc.h>

#define SEARCHED_ARGUMENTS "find block through in after after_section before to like table"

/* So few searches cost less than the concordance does. */
enum { SEARCHES_WITHOUT = 3, LONGEST_DECOMPOSITION = 32 };

typedef struct Paragraph {
    XmlNode *node;
    size_t place; /* Among all paragraphs, from 1; 0 if it has come or moved since they were counted. */
    size_t last_search;
    bool is_stale; /* It is in the list of those to read again. */
} Paragraph;

typedef LIST(Paragraph *) ParagraphList;

struct Concordance {
    XmlWatcher watcher; /* First, so that a pointer to it is one to this. */
    Context *ctx;
    Phrases *phrases;
    Map holders;    /* By phrase as it was given: a ParagraphList. */
    Map paragraphs; /* By node. */
    ParagraphList stale;
    size_t parts;      /* How many the package had when the stories were last listed. */
    NodeList outliers; /* What leads to text in another part, or has some outside any paragraph. */
    Passage line;
};

/* U+02BC, a modifier letter, is typed for an apostrophe. */
static bool is_kept(int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO && category != UTF8PROC_CATEGORY_LM) ||
           category == UTF8PROC_CATEGORY_ND;
}

/* Only the letters and digits, without case or accents. A text that holds a phrase also holds it in this form. */
static void add_skeleton(Buffer *out, Slice text) {
    while (text.size) {
        char byte = *text.data;
        if (!(byte & 0x80)) {
            if (is_letter(byte) || is_digit(byte))
                buffer_put(out, to_lower(byte));
            text = slice_from(text, 1);
            continue;
        }
        int32_t character = utf8_next(&text), parts[LONGEST_DECOMPOSITION];
        utf8proc_ssize_t count = utf8proc_decompose_char(
            utf8proc_tolower(MAX(character, 0)), parts, LONGEST_DECOMPOSITION,
            UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE, &(int){0});
        for (utf8proc_ssize_t index = 0; index < MIN(count, LONGEST_DECOMPOSITION); index++)
            if (is_kept(parts[index]))
                utf8_add(out, parts[index]);
    }
}

/* NULL once memory has run out, which ends the edit. */
static Paragraph *mark_stale(Concordance *self, XmlNode *node) {
    Paragraph *paragraph = node_map_get(&self->paragraphs, node);
    if (!paragraph) {
        paragraph = NEW(self->ctx, Paragraph);
        if (!paragraph || node_map_put(self->ctx, &self->paragraphs, node, paragraph))
            return NULL;
        paragraph->node = node;
    }
    if (!paragraph->is_stale && !LIST_ADD(self->ctx, &self->stale, paragraph))
        paragraph->is_stale = true;
    return paragraph;
}

static void note_outliers(Concordance *self, XmlNode *node, bool is_in_paragraph) {
    if (is_in_paragraph ? node->name[0] != 'w' && xml_is_any(node, "c:chart cx:chart dgm:relIds")
                        : xml_is_any(node, "w:altChunk w:tblCaption w:tblDescription w:dropDownList w:comboBox"))
        (void)LIST_ADD(self->ctx, &self->outliers, node);
    EACH_CHILD (child, node)
        note_outliers(self, child, is_in_paragraph || xml_is(node, "w:p"));
}

static void note_change(XmlWatcher *watcher, XmlNode *node, bool has_come) {
    Concordance *self = (Concordance *)watcher;
    for (XmlNode *above = node->parent; above; above = above->parent)
        if (xml_is(above, "w:p"))
            mark_stale(self, above);
    EACH_PARAGRAPH (inner, has_come ? node : NULL) {
        Paragraph *paragraph = mark_stale(self, inner);
        if (paragraph)
            paragraph->place = 0;
    }
    if (has_come)
        note_outliers(self, node, xml_ancestor(node, "w:p"));
}

static int add_phrase(Concordance *self, const char *phrase) {
    BUFFER(skeleton, self->ctx);
    void **holders;
    add_skeleton(&skeleton, slice_of(phrase));
    if (!skeleton.size)
        return 0;
    TRY(phrases_add(&holders, self->phrases, buffer_slice(&skeleton)));
    if (!*holders)
        NEED(*holders = NEW(self->ctx, ParagraphList));
    return map_put(self->ctx, &self->holders, phrase, *holders);
}

static int open_concordance(DocumentEditor *editor) {
    Context *ctx = editor->ctx;
    Concordance *self = editor->concordance = NEW(ctx, Concordance);
    NEED(self);
    *self = (Concordance){.watcher = {note_change}, .ctx = ctx, .phrases = phrases_new(ctx)};
    NEED(self->phrases);
    EACH_JSON (op, editor->edit->operations)
        EACH_JSON (argument, op)
            if (cJSON_IsString(argument) && text_in(argument->string, SEARCHED_ARGUMENTS))
                TRY(add_phrase(self, argument->valuestring));
    TRY(passage_init(&self->line, ctx));
    self->line.styles = &editor->document->styles_by_id;
    return phrases_finish(self->phrases);
}

static int list_stories(NodeList *roots, Context *scratch, const DocumentEditor *editor) {
    Document borrowed = *editor->document;
    PartList stories;
    borrowed.ctx = scratch;
    TRY(document_stories(&stories, &borrowed));
    EACH (part, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        TRY(LIST_ADD(scratch, roots, root));
    }
    return 0;
}

static int count_places(Concordance *self, Context *scratch, const DocumentEditor *editor) {
    NodeList roots = {0};
    size_t place = 0;
    TRY(list_stories(&roots, scratch, editor));
    EACH (root, &roots) {
        EACH_PARAGRAPH (node, *root) {
            Paragraph *paragraph = node_map_get(&self->paragraphs, node);
            NEED(paragraph);
            paragraph->place = ++place;
        }
    }
    return 0;
}

static int watch_stories(Concordance *self, Context *scratch, const DocumentEditor *editor) {
    NodeList roots = {0};
    self->parts = editor->edit->package->parts.count;
    TRY(list_stories(&roots, scratch, editor));
    EACH (root, &roots)
        if (xml_watch(*root, &self->watcher))
            note_change(&self->watcher, *root, true);
    return context_check(scratch);
}

typedef struct Finding {
    Context *ctx;
    Paragraph *paragraph;
} Finding;

static int add_holder(void *payload, void *value) {
    const Finding *finding = payload;
    ParagraphList *holders = value;
    if (holders->count && holders->items[holders->count - 1] == finding->paragraph)
        return 0;
    return LIST_ADD(finding->ctx, holders, finding->paragraph);
}

static int scan_text(Concordance *self, Paragraph *paragraph, Buffer *skeleton, Slice text) {
    skeleton->size = 0;
    add_skeleton(skeleton, text);
    return phrases_scan(self->phrases, buffer_slice(skeleton), add_holder, &(Finding){self->ctx, paragraph});
}

typedef struct Scan {
    Concordance *concordance;
    Paragraph *paragraph;
    Buffer *skeleton;
    Slice known; /* A text of the paragraph that has been scanned. */
} Scan;

static int scan_line(const Scan *scan) {
    Slice text = buffer_slice(&scan->concordance->line.text);
    return slice_equal(text, scan->known) ? 0 : scan_text(scan->concordance, scan->paragraph, scan->skeleton, text);
}

static int scan_spot(Walk *walk, Spot *spot) {
    const Scan *scan = walk->payload;
    Passage *line = &scan->concordance->line;
    if (!spot->is_passage)
        return scan_text(scan->concordance, scan->paragraph, scan->skeleton, slice_of(spot->text));
    if (xml_is(spot->node, "w:p") && spot->node != scan->paragraph->node)
        return 0;
    bool has_hidden = false;
    TRY(spot_read(line, spot, 0));
    TRY(scan_line(scan));
    EACH (piece, &line->pieces)
        has_hidden |= piece->is_hidden;
    TRY(has_hidden ? spot_read(line, spot, PASSAGE_VISIBLE) : 0);
    return has_hidden ? scan_line(scan) : 0;
}

/* Searches read a paragraph in several ways, which differ only where it has alternatives, equations or the like. */
static int read_stale(Concordance *self, Context *scratch, DocumentEditor *editor) {
    BUFFER(text, self->ctx);
    BUFFER(skeleton, self->ctx);
    Scan scan = {self, .skeleton = &skeleton};
    Walk walk;
    if (!self->stale.count)
        return 0;
    TRY(walk_open(&walk, scratch, SPOT_PROSE | SPOT_DESCRIPTION | SPOT_ADDRESS, scan_spot, &scan));
    walk.is_reading = true;
    walk.styles = &editor->document->styles_by_id;
    EACH (each, &self->stale) {
        scan.paragraph = *each;
        scan.paragraph->is_stale = false;
        text.size = 0;
        line_add_text(&text, scan.paragraph->node);
        scan.known = buffer_slice(&text);
        TRY(scan_text(self, scan.paragraph, &skeleton, scan.known));
        walk_forget(&walk);
        TRY(walk_tree(&walk, editor_part_of(editor, scan.paragraph->node), scan.paragraph->node));
    }
    self->stale.count = 0;
    return context_check(self->ctx);
}

static int compare_places(const void *first, const void *second) {
    const Paragraph *a = *(Paragraph *const *)first, *b = *(Paragraph *const *)second;
    return (a->place > b->place) - (a->place < b->place);
}

int concordance_find(bool *is_known, NodeList *out, Context *scratch, DocumentEditor *editor, const char *phrase) {
    *out = (NodeList){0};
    *is_known = false;
    if (++editor->searches <= SEARCHES_WITHOUT)
        return 0;
    if (!editor->concordance)
        TRY(open_concordance(editor));
    Concordance *self = editor->concordance;
    const ParagraphList *holders = map_get(&self->holders, phrase);
    if (!holders)
        return 0;
    if (self->parts != editor->edit->package->parts.count)
        TRY(watch_stories(self, scratch, editor));
    TRY(read_stale(self, scratch, editor));
    ParagraphList found = {0};
    bool has_places = true;
    EACH (holder, holders) {
        if ((*holder)->last_search == editor->searches || !editor_part_of(editor, (*holder)->node))
            continue;
        (*holder)->last_search = editor->searches;
        has_places &= (*holder)->place != 0;
        TRY(LIST_ADD(scratch, &found, *holder));
    }
    if (found.count > 1 && !has_places)
        TRY(count_places(self, scratch, editor));
    LIST_SORT(&found, compare_places);
    EACH (paragraph, &found)
        TRY(LIST_ADD(scratch, out, (*paragraph)->node));
    *is_known = true;
    return 0;
}

int concordance_find_for(bool *is_known, NodeList *out, Context *scratch, DocumentEditor *editor, const Json *op) {
    *out = (NodeList){0};
    *is_known = false;
    if (json_get(op, "in") || json_boolean(op, "regex", false))
        return 0;
    return concordance_find(is_known, out, scratch, editor, json_string(op, "find", ""));
}

static int add_outermost(NodeList *out, Map *listed, Context *scratch, XmlNode *node) {
    while (xml_ancestor(node, "w:p"))
        node = xml_ancestor(node, "w:p");
    if (node_map_get(listed, node))
        return 0;
    TRY(node_map_put(scratch, listed, node, node));
    return LIST_ADD(scratch, out, node);
}

int concordance_scope(NodeList *out, Context *scratch, DocumentEditor *editor, const Json *op) {
    NodeList candidates = {0};
    Map listed = {0};
    bool is_known = false;
    *out = (NodeList){0};
    if (!json_get(op, "occurrence"))
        TRY(concordance_find_for(&is_known, &candidates, scratch, editor, op));
    if (!is_known)
        return 0;
    EACH (candidate, &candidates) {
        NEED(mark_stale(editor->concordance, *candidate)); /* A link's address changes outside the tree. */
        TRY(add_outermost(out, &listed, scratch, *candidate));
    }
    EACH (outlier, &editor->concordance->outliers)
        if (editor_part_of(editor, *outlier))
            TRY(add_outermost(out, &listed, scratch, *outlier));
    return 0;
}
