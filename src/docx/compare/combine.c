/* combine: another reviewer's copy of the same draft. */
#include "docx/compare/engine.h"
#include "format/properties.h"

typedef struct Insertion {
    XmlNode *node;
    const char *key;
} Insertion;

typedef struct Insertions {
    LIST(Insertion) all;
    Map keys;
} Insertions;

/* An insertion is known by who made it, when, and all that they inserted then in its paragraph, row or cell. Others'
 * edits within it leave that the same. */
static int list_within(Insertions *out, Context *ctx, const XmlNode *owner) {
    Map texts = {0};
    size_t first = out->all.count;
    EACH_BELOW (node, owner, NULL) {
        if (!xml_is_any(node, INSERTED_MARKS) || xml_is(node->parent, "w:numPr"))
            continue;
        const char *key = who_and_when(ctx, node);
        uint64_t *hash = map_get(&texts, key);
        if (!hash) {
            NEED(hash = NEW(ctx, uint64_t));
            TRY(map_put(ctx, &texts, key, hash));
        }
        EACH_BELOW (text, node, NULL)
            for (const char *at = xml_is_any(text, "w:t w:delText") ? xml_text(text) : ""; *at; at++)
                *hash = print_fold(*hash, (uint8_t)*at);
        if (xml_is(owner, "w:p") ? xml_ancestor(node, "w:p") == owner : node == mark_of(owner, INSERTED_MARKS))
            TRY(LIST_ADD(ctx, &out->all, (Insertion){node, key}));
    }
    for (size_t index = first; index < out->all.count; index++) {
        Insertion *insertion = &out->all.items[index];
        const uint64_t *hash = map_get(&texts, insertion->key);
        insertion->key = text_format(ctx, "%s %" PRIx64, insertion->key, hash ? *hash : 0);
        TRY(map_put(ctx, &out->keys, insertion->key, insertion->node));
    }
    return 0;
}

static int list_insertions(Insertions *out, Context *ctx, Document *document) {
    PartList stories;
    TRY(document_stories(&stories, document));
    EACH (part, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        EACH_BELOW (node, root, NULL)
            if (xml_is(node, "w:p") || (xml_is_any(node, "w:tr w:tc") && mark_of(node, INSERTED_MARKS)))
                TRY(list_within(out, ctx, node));
    }
    return 0;
}

/* Those that both copies have were in the draft already. */
static int find_own_insertions(Comparison *job) {
    SCRATCH(scratch, job->ctx);
    Side *sides[] = {&job->ours, &job->theirs};
    Insertions found[2] = {0};
    for (size_t side = 0; side < COUNT(sides); side++)
        TRY(list_insertions(&found[side], &scratch, sides[side]->document));
    for (size_t side = 0; side < COUNT(sides); side++)
        EACH (insertion, &found[side].all)
            if (!map_get(&found[!side].keys, insertion->key))
                TRY(node_map_put(job->ctx, &sides[side]->own, insertion->node, insertion->node));
    return 0;
}

static bool has_own_mark(const Side *side, const XmlNode *paragraph) {
    return node_map_get(&side->own, mark_of(paragraph, INSERTED_MARKS));
}

static bool has_draft_text(const Side *side, const XmlNode *paragraph) {
    EACH_BELOW (run, paragraph, "w:r")
        if (!node_map_get(&side->own, xml_ancestor(run, "w:ins")) &&
            !node_map_get(&side->own, xml_ancestor(run, "w:moveTo")))
            return true;
    return false;
}

/* Pressing Enter marks the paragraph before as inserted, and the new one gets the old mark. With a new table between
 * them the two cannot be read as one text, so the marks change places, which comes to the same. */
static int hand_marks_over_tables(Side *side) {
    NodeList blocks = {0};
    EACH_BELOW (table, side->own.count ? side->document->body : NULL, "w:tbl")
        if (node_map_get(&side->own, mark_of(xml_child(table, "w:tr"), INSERTED_MARKS)))
            TRY(LIST_ADD(side->ctx, &blocks, table));
    EACH (table, &blocks) {
        XmlNode *first = xml_previous(*table, NULL), *last = xml_next(*table, NULL);
        while (xml_is(first, "w:p") && !has_draft_text(side, first) && has_own_mark(side, first))
            first = xml_previous(first, NULL);
        while (last && (!xml_is(last, "w:p") || (!has_draft_text(side, last) && has_own_mark(side, last))))
            last = xml_next(last, NULL);
        if (!xml_is(first, "w:p") || !has_own_mark(side, first) || !last || has_draft_text(side, last) ||
            mark_of(last, INSERTED_MARKS " " DELETED_MARKS) || xml_at(last, "w:pPr/w:sectPr"))
            continue;
        XmlNode *mark = mark_of(first, INSERTED_MARKS), *marks = mark->parent;
        property_put(property_ensure(side->ctx, properties_of(side->ctx, last), "w:rPr"), mark);
        properties_prune(marks);
    }
    return 0;
}

/* Whoever has a tracked change there that our copy has not, or else saved it last. */
static int guess_reviewer(const char **out, Import *import) {
    Map ours = {0};
    XmlNode *core;
    EACH_BELOW (node, import->editor->body, NULL)
        if (xml_get(node, "w:author"))
            TRY(map_put(import->ctx, &ours, xml_get(node, "w:author"), node));
    EACH_BELOW (node, import->source->body, NULL)
        if ((*out = xml_get(node, "w:author")) && !map_get(&ours, *out))
            return 0;
    TRY(properties_root(&core, import->source->package, PROPERTIES_CORE, false));
    *out = xml_text(xml_child(core, "cp:lastModifiedBy"));
    *out = **out ? *out : "Reviewer";
    return 0;
}

static const char *words_gone(Context *ctx, const XmlNode *paragraph) {
    BUFFER(text, ctx);
    EACH_BELOW (node, paragraph, NULL)
        buffer_add(&text, xml_is_any(node, "w:t w:delText") ? xml_text(node) : "");
    return buffer_keep(&text, ctx);
}

static const char *margin_name(const XmlNode *root) {
    return xml_is(root, "w:hdr") ? "header" : "footer";
}

static int report_places(DocumentEditor *editor, Json *change, const char *key, const NodeList *places) {
    enum { MOST_PLACES = 50, LONGEST = 80 };
    Context *ctx = editor->ctx;
    Map seen = {0};
    size_t count = 0;
    EACH (place, places) {
        const XmlNode *node = xml_is(*place, "w:pPr") ? (*place)->parent : *place;
        if (node_map_get(&seen, node))
            continue;
        TRY(node_map_put(ctx, &seen, node, node));
        if (++count > MOST_PLACES)
            continue;
        Json *entry = json_add_object(ctx, json_array_at(ctx, change, key), NULL);
        const XmlNode *paragraph = xml_is(node, "w:body") ? NULL : word_first(node, "w:p");
        const Part *part = editor_part_of(editor, node);
        const char *text = paragraph ? line_text(ctx, paragraph) : text_or(word_value(node, "w:name"), "the page");
        if (!*text)
            text = words_gone(ctx, paragraph);
        json_add_string(ctx, entry, "text", text_brief(ctx, text, LONGEST));
        if (part && part != editor->main)
            json_add_string(ctx, entry, "in",
                            text_in(xml_local(part->root), "hdr ftr") ? margin_name(part->root)
                                                                      : xml_local(part->root));
        else if (paragraph)
            TRY(editor_mention(editor, entry, paragraph));
    }
    if (count > MOST_PLACES)
        json_add_count(ctx, change, text_format(ctx, "%s_total", key), count);
    return 0;
}

static int count_comments(size_t *out, DocumentEditor *editor) {
    XmlNode *root;
    TRY(part_related_xml(&root, editor->main, "comments"));
    *out = xml_count(root, "w:comment");
    return 0;
}

int docx_combine(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    Import import;
    Comparison job;
    Sittings sittings;
    size_t comments[2];
    const char *author = editor->author, *reviewer = json_string(op, "author", NULL);
    bool was_tracking = editor->tracking;
    TRY(import_open_path(&import, editor, op));
    TRY(count_comments(&comments[0], editor));
    if (!reviewer)
        TRY(guess_reviewer(&reviewer, &import));
    editor->author = reviewer;
    editor->tracking = true;
    TRY(comparison_open(&job, editor, &import, true));
    TRY(find_own_insertions(&job));
    TRY(updates_keep_one(&job));
    TRY(hand_marks_over_tables(&job.ours));
    TRY(hand_marks_over_tables(&job.theirs));
    TRY(sittings_note(&sittings, &job));
    TRY(comparison_run(&job));
    TRY(stranded_keep_apart(&sittings, editor->document));
    TRY(stranded_note_blocks(&sittings, &job));
    TRY(comments_follow_moves(editor));
    editor->has_combined = true;
    editor->author = author;
    editor->tracking = was_tracking;
    TRY(count_comments(&comments[1], editor));
    json_add_count(edit->ctx, change, "comments", comments[1] - comments[0]);
    TRY(report_places(editor, change, "collisions", &job.collisions));
    if (job.untracked.count)
        json_add_string(edit->ctx, change, "untracked_by", reviewer);
    return report_places(editor, change, "untracked", &job.untracked);
}
