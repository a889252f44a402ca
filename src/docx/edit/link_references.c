/* link_references: each typed number of a clause or a caption becomes a field that follows it. */
#include "docx/edit/operations.h"
#include "docx/refresh/captions.h"
#include "docx/refresh/citations.h"

typedef struct Linking {
    DocumentEditor *editor;
    Survey *now;
    Json *change;
    Map live, bookmarks;
    bool takes_foreign;
    size_t count;
} Linking;

static int leave(Linking *job, XmlNode *paragraph, const Citation *citation, const char *why) {
    DocumentEditor *editor = job->editor;
    const char *text = editor->line.text.data;
    Json *left = json_array_at(editor->ctx, job->change, "left"), *entry = json_add_object(editor->ctx, left, NULL);
    json_add_string(editor->ctx, entry, "text",
                    slice_copy(editor->ctx, slice_between(text + citation->phrase_start, text + citation->end)));
    json_add_string(editor->ctx, entry, "why", why);
    return editor_mention(editor, entry, paragraph);
}

/* The typed runs stay as the field's result, so that no word changes. */
static int make_live(Linking *job, const Numbered *target, size_t start, size_t end, bool is_label) {
    DocumentEditor *editor = job->editor;
    Context *ctx = editor->ctx;
    const char *name = node_map_get(&job->bookmarks, target->node);
    NodeList runs;
    TRY(line_isolate(&runs, editor, &editor->line, start, end));
    NEED(runs.count);
    if (!name) {
        TRY(bookmark_of(&name, editor, target->node, "_Ref", false));
        TRY(node_map_put(ctx, &job->bookmarks, target->node, name));
    }
    const char *options = strchr(target->path, ' ') ? "\\w \\t" : "\\w";
    field_put_around(editor, &runs, text_format(ctx, "REF %s %s \\h", name, is_label ? "\\n" : options));
    job->count++;
    return 0;
}

/* Each bracket of a "(b)(ii)" that stands by itself follows its own level. */
static int link_labels(Linking *job, const Numbered *target, size_t start, size_t end) {
    const char *text = job->editor->line.text.data, *bracket;
    for (; target && end > start && (bracket = memrchr(text + start, '(', end - start)); target = target->parent) {
        TRY(make_live(job, target, (size_t)(bracket - text), end, true));
        end = (size_t)(bracket - text);
    }
    return 0;
}

/* A paragraph that was there before the batch has the numbers from then. */
static int link_citation(Linking *job, XmlNode *paragraph, const Citation *citation) {
    DocumentEditor *editor = job->editor;
    const Passage *line = &editor->line;
    bool is_new = node_map_get(&job->now->by_node, paragraph) && !node_map_get(&editor->before->by_node, paragraph),
         is_doubtful;
    const char *rest;
    if (node_map_get(&job->live, line->pieces.items[passage_piece_at(line, citation->start)].node->parent))
        return 0;
    const Survey *survey = is_new ? job->now : editor->before;
    /* A field for its first number alone would keep the others from following. */
    if (!citation->is_foreign && citation_is_in_steps(survey, paragraph, citation))
        return leave(job, paragraph, citation, "no field shows that clause's number with stops");
    const Numbered *target = citation_target(&rest, &is_doubtful, survey, paragraph, citation);
    if (!target && citation->title)
        return 0;
    if (target && !is_new)
        target = clause_successor(job->now, target);
    bool is_label = line->text.data[citation->start] == '(';
    if (citation->is_foreign && !job->takes_foreign)
        return leave(job, paragraph, citation, "it may name another document");
    if (!target || !target->path)
        return leave(job, paragraph, citation, "no clause is numbered so");
    if (is_doubtful || citation->is_unsure)
        return leave(job, paragraph, citation, "several clauses are numbered so");
    size_t end = citation->end - MIN(strlen(rest), citation->end - citation->start);
    return is_label ? link_labels(job, target, citation->start, end)
                    : make_live(job, target, citation->start, end, false);
}

int docx_link_references(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    Linking job = {.editor = editor, .change = change, .takes_foreign = json_boolean(op, "all", false)};
    NodeList paragraphs = {0}, scope;
    TRY(survey_take(&job.now, editor));
    Context *memory = job.now->memory;
    TRY(live_runs(&job.live, memory, job.now));
    if (json_get(op, "in")) {
        TRY(address_range(&scope, editor, op, "in"));
        EACH (block, &scope)
            EACH_PARAGRAPH (paragraph, *block)
                TRY(LIST_ADD(memory, &paragraphs, paragraph));
    } else {
        TRY(citing_paragraphs(&paragraphs, memory, editor));
    }
    EACH (paragraph, &paragraphs) {
        CitationList citations = {0};
        TRY(passage_read(&editor->line, *paragraph, 0));
        TRY(citations_scan(&citations, memory, buffer_slice(&editor->line.text)));
        EACH (citation, &citations)
            if (!citation_names_source(citation) && !citation_is_title(citation, buffer_slice(&editor->line.text)))
                TRY(link_citation(&job, *paragraph, citation));
    }
    TRY(caption_references_link(&job.count, editor, &paragraphs, op, change));
    json_add_count(edit->ctx, change, "linked", job.count);
    json_cut_list(edit->ctx, change, "left", 20);
    context_release(memory);
    return 0;
}
