/* Tables of contents that both reviewers updated while tracking. Their lines are made from the text, so one update is
 * enough, and the refresh after the edit makes it fit the combined text. */
#include "docx/compare/engine.h"

typedef struct Update {
    NodeList changes;
    bool inserts, deletes, is_annotated;
} Update;

static int note_change(Update *update, Context *scratch, const Side *side, XmlNode *change) {
    bool is_own = change && node_map_get(&side->own, change);
    if (!is_own && !xml_is(change, "w:del"))
        return 0;
    update->inserts |= is_own;
    update->deletes |= !is_own;
    return LIST_ADD(scratch, &update->changes, change);
}

static int note_runs(Update *update, Context *scratch, const Side *side, const NodeList *runs) {
    EACH (run, runs) {
        const XmlNode *paragraph = xml_ancestor(*run, "w:p");
        TRY(note_change(update, scratch, side, xml_ancestor(*run, "w:ins")));
        TRY(note_change(update, scratch, side, xml_ancestor(*run, "w:del")));
        TRY(note_change(update, scratch, side, mark_of(paragraph, "w:ins")));
        TRY(note_change(update, scratch, side, mark_of(paragraph, "w:del")));
        update->is_annotated |= run_holds_mark(*run) && xml_ancestor(*run, "w:ins");
    }
    return 0;
}

/* By instruction, since an update may delete the whole field and insert another. */
static int note_field(Map *updates, Context *scratch, const Side *side, const NodeList *runs, const char *instruction) {
    const char *key = text_without_spaces(scratch, instruction);
    if (!text_starts(key, "TOC"))
        return 0;
    Update *update = map_get(updates, key);
    if (!update) {
        NEED(update = NEW(scratch, Update));
        TRY(map_put(scratch, updates, key, update));
    }
    return note_runs(update, scratch, side, runs);
}

/* fields_scan would pass over the deleted fields. */
static int find_updates(Map *out, Context *scratch, const Side *side) {
    enum { LONGEST_INSTRUCTION = 2000 };
    NodeList runs = {0};
    const char *instruction = "";
    size_t depth = 0;
    EACH_BELOW (run, side->document->body, "w:r") {
        if (depth || xml_child(run, "w:fldChar"))
            TRY(LIST_ADD(scratch, &runs, run));
        EACH_CHILD (child, run) {
            const char *type = xml_get(child, "w:fldCharType");
            depth += text_equal(type, "begin");
            if (depth == 1 && xml_is_any(child, "w:instrText w:delInstrText") &&
                strlen(instruction) < LONGEST_INSTRUCTION)
                instruction = text_format(scratch, "%s%s", instruction, xml_text(child));
            if (!depth || !text_equal(type, "end") || --depth)
                continue;
            TRY(note_field(out, scratch, side, &runs, instruction));
            runs.count = 0;
            instruction = "";
        }
    }
    return 0;
}

int updates_keep_one(Comparison *job) {
    SCRATCH(scratch, job->ctx);
    Map ours = {0}, theirs = {0}, no_ids = {0};
    Settling settling = {.editor = job->editor, .ids = &no_ids};
    TRY(find_updates(&ours, &scratch, &job->ours));
    TRY(find_updates(&theirs, &scratch, &job->theirs));
    for (size_t index = 0; index < theirs.capacity; index++) {
        const Update *update = theirs.entries[index].value,
                     *own = update ? map_find(&ours, theirs.entries[index].key) : NULL;
        if (!own || !own->inserts || !update->inserts || !update->deletes)
            continue;
        if (update->is_annotated)
            return FAIL(job->ctx, QUIRE_REFUSED, "Delete it in that copy, or put it on the heading itself.",
                        "both reviewers updated a table of contents, and the other copy's has a comment or a note");
        EACH (change, &update->changes)
            TRY(node_map_put(&scratch, &settling.nodes, *change, *change));
    }
    return settling.nodes.count ? settle_below(&settling, job->theirs.document->body) : 0;
}
