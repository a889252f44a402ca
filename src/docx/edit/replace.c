/* replace. An old paragraph that a new one resembles is rewritten in place, so that its comments, bookmarks and notes
 * stay with their words. The other new blocks are inserted, and the other old ones deleted. */
#include "docx/core/choices.h"
#include "docx/core/page_starts.h"
#include "docx/edit/as_read.h"
#include "docx/refresh/refresh.h"
#include "text/align.h"
#include "text/words.h"

typedef struct Replacing {
    DocumentEditor *editor;
    Context *ctx;
    const char *markdown;
    NodeList old, fresh;
    Map heirs;           /* By old paragraph: the new one that it becomes. */
    Map forebears;       /* The other way round. */
    Map given_away;      /* The notes and pictures that leave their paragraph. */
    LIST(Piece) objects; /* Those of the old blocks that have a spelling. */
    bool has_changes;
} Replacing;

static int survey_old(Replacing *job) {
    Passage *line = &job->editor->line;
    EACH (block, &job->old) {
        EACH_PARAGRAPH (paragraph, *block) {
            TRY(passage_read(line, paragraph, PASSAGE_VISIBLE));
            EACH (piece, &line->pieces) {
                job->has_changes |= piece->change != NULL;
                if (piece->text.size && !piece->is_deleted &&
                    (piece->role == PIECE_NOTE || piece->role == PIECE_COMMENT || piece->role == PIECE_GRAPHIC))
                    TRY(LIST_ADD(job->ctx, &job->objects, *piece));
            }
        }
    }
    return 0;
}

static bool is_old_comment(const Replacing *job, const char *text) {
    EACH (object, &job->objects)
        if (object->role == PIECE_COMMENT && text_starts(text, object->text.data))
            return true;
    return false;
}

/* Takes out what the markdown view showed of the old blocks' comments and tracked changes, which is no text. */
static const char *without_review_marks(const Replacing *job, const char *markdown) {
    BUFFER(kept, job->ctx);
    bool follows_change = false;
    for (const char *at = markdown, *end; *at;) {
        bool is_note = text_starts(at, "{>>") && (follows_change || is_old_comment(job, at));
        follows_change = false;
        if (is_note && (end = strstr(at, "<<}"))) {
            at = end + 3;
        } else if (job->has_changes && text_starts(at, "{--") && (end = strstr(at, "--}"))) {
            at = end + 3;
            follows_change = true;
        } else if (job->has_changes && (text_starts(at, "{++") || text_starts(at, "++}"))) {
            follows_change = *at == '+';
            at += 3;
        } else {
            size_t size = *at == '\\' && at[1] ? 2 : 1;
            buffer_append(&kept, (Slice){at, size});
            at += size;
        }
    }
    return buffer_keep(&kept, job->ctx);
}

static const char *style_name(const DocumentEditor *editor, const XmlNode *paragraph) {
    return text_or(word_value(paragraph_style(editor->document, paragraph), "w:name"), "");
}

/* Whether rewriting the old paragraph's words gives all that the new one was meant to be. */
static bool is_same_kind(const Replacing *job, const XmlNode *old, const XmlNode *fresh) {
    DocumentEditor *editor = job->editor;
    const char *id, *style = style_name(editor, fresh);
    if (!xml_is(old, "w:p") || !xml_is(fresh, "w:p") || paragraph_is_deleted(old) || !xml_find(fresh, "w:t") ||
        paragraph_heading_level(editor->document, old) != paragraph_heading_level(editor->document, fresh) ||
        (xml_at(fresh, "w:pPr/w:pageBreakBefore") && !xml_at(old, "w:pPr/w:pageBreakBefore")))
        return false;
    EACH_BELOW (node, fresh, NULL)
        if (xml_is_any(node, "w:fldChar w:sdt") || (xml_is(node, "w:hyperlink") && xml_get(node, "w:anchor")))
            return false;
    if (text_ends(style, "Quote") || text_starts(style, "HTML"))
        return text_ends(style_name(editor, old), text_after_last(style, ' '));
    if ((strstr(job->markdown, "```") || strstr(job->markdown, "~~~")) && paragraph_is_code(editor->document, fresh) &&
        !paragraph_is_code(editor->document, old))
        return false;
    if (paragraph_heading_level(editor->document, old) || !xml_at(fresh, "w:pPr/w:numPr"))
        return true;
    return list_kind_of(&id, editor, old) == list_kind_of(&id, editor, fresh) &&
           paragraph_list_level(editor->document, old) == paragraph_list_level(editor->document, fresh);
}

static int print_blocks(Prints *out, Context *ctx, const NodeList *blocks) {
    EACH (block, blocks) {
        Print print = {0};
        TRY(print_add_words(&print, ctx, slice_of(xml_is(*block, "w:p") ? line_text(ctx, *block) : "")));
        TRY(LIST_ADD(ctx, out, print));
    }
    return 0;
}

static int share_words(bool *out, Context *ctx, const XmlNode *old, const XmlNode *fresh) {
    SCRATCH(scratch, ctx);
    CommonList commons = {0};
    Slice before = slice_of(line_text(&scratch, old)), after = slice_of(line_text(&scratch, fresh));
    size_t shared = 0;
    TRY(words_in_common(&commons, &scratch, before, after, false));
    EACH (common, &commons)
        shared += words_count((Slice){before.data + common->old_start, common->old_end - common->old_start});
    *out = shared && 3 * shared >= MIN(words_count(before), words_count(after));
    return 0;
}

static int pair_paragraphs(Replacing *job) {
    Prints old = {0}, fresh = {0};
    Pairings pairs;
    TRY(print_blocks(&old, job->ctx, &job->old));
    TRY(print_blocks(&fresh, job->ctx, &job->fresh));
    TRY(align(&pairs, job->ctx, &old, &fresh, false));
    EACH (pair, &pairs) {
        if (pair->before == UNPAIRED || pair->after == UNPAIRED)
            continue;
        XmlNode *before = job->old.items[pair->before], *after = job->fresh.items[pair->after];
        bool are_paired = job->old.count == 1 && job->fresh.count == 1;
        if (!is_same_kind(job, before, after) ||
            (job->old.count > 1 && !blocks_have_whole_fields(&(NodeList){&before, 1, 1})))
            continue;
        if (!are_paired)
            TRY(share_words(&are_paired, job->ctx, before, after));
        if (are_paired) {
            TRY(node_map_put(job->ctx, &job->heirs, before, after));
            TRY(node_map_put(job->ctx, &job->forebears, after, before));
        }
    }
    return 0;
}

/* Markdown's parser leaves "[^1]" as text if nothing defines it. Where it spells an old note or picture, that takes
 * its place. Sets `is_placed` if it does. */
static int place_object(bool *is_placed, Replacing *job, const Piece *object, XmlNode *paragraph) {
    DocumentEditor *editor = job->editor;
    Passage *line = &editor->line;
    NodeList runs;
    TRY(passage_read(line, paragraph, 0));
    const char *found =
        line->text.size ? memmem(line->text.data, line->text.size, object->text.data, object->text.size) : NULL;
    *is_placed = found;
    if (!found)
        return 0;
    size_t start = (size_t)(found - line->text.data);
    TRY(line_isolate(&runs, editor, line, start, start + object->text.size));
    NEED(runs.count);
    XmlNode *copy = run_add(job->ctx, NULL, object->look, "");
    xml_append(xml_insert_before(runs.items[0], copy), xml_copy(job->ctx, object->node));
    EACH (run, &runs)
        xml_remove(*run);
    if (node_map_get(&job->forebears, paragraph) == xml_ancestor(object->node, "w:p"))
        return 0;
    TRY(node_map_put(job->ctx, &job->given_away, object->node, object->node));
    return editor->tracking ? copy_make_distinct(editor, copy) : 0;
}

static int place_objects(Replacing *job, XmlNode *holder) {
    EACH (object, &job->objects) {
        bool is_placed = false;
        if (object->role == PIECE_COMMENT || !strstr(job->markdown, object->text.data))
            continue;
        /* A note that the Markdown defines anew has been composed as a new one. */
        if (object->role == PIECE_NOTE && strstr(job->markdown, text_format(job->ctx, "%s:", object->text.data)) &&
            !strstr(line_text(job->ctx, holder), object->text.data)) {
            TRY(node_map_put(job->ctx, &job->given_away, object->node, object->node));
            continue;
        }
        XmlNode *heir = node_map_get(&job->heirs, xml_ancestor(object->node, "w:p"));
        if (heir)
            TRY(place_object(&is_placed, job, object, heir));
        EACH_PARAGRAPH (paragraph, is_placed ? NULL : holder)
            if (!is_placed && !xml_ancestor(paragraph, "w:p"))
                TRY(place_object(&is_placed, job, object, paragraph));
    }
    return 0;
}

/* The composed paragraph as a passage that says how the old one should read. */
static int read_wanted(Passage *out, const Replacing *job, const XmlNode *old, const XmlNode *fresh) {
    out->part = job->editor->main;
    TRY(passage_read(out, fresh, 0));
    Slice text = buffer_slice(&out->text), bare = paragraph_drop_lead(job->editor, old, text);
    size_t first = (size_t)(bare.data - text.data), end = first + bare.size;
    EACH (piece, &out->pieces) {
        if (!piece_is_text(piece))
            continue;
        size_t from = MIN(MAX(first, piece->start) - piece->start, piece->size),
               to = MIN(MAX(end, piece->start) - piece->start, piece->size);
        piece->text = (Slice){piece->text.data + from, piece->size = MAX(from, to) - from};
        if (xml_child(piece->look, "w:highlight"))
            piece->marks |= MARK_HIGHLIGHTED;
        if (xml_child(piece->look, "w:u") && (strstr(job->markdown, "<u>") || strstr(job->markdown, "<ins>")))
            piece->marks |= MARK_UNDERLINED;
        if (xml_child(piece->look, "w:rStyle") && !piece->is_linked && strchr(job->markdown, '`'))
            piece->marks |= MARK_CODE;
    }
    /* Markdown with no marks at all is a change of words, which leaves the emphasis of those that stay. */
    out->decided_marks = strpbrk(job->markdown, "*_`<~$[") ? MARKS_SHOWN : 0;
    out->is_trimmed = true;
    return 0;
}

static const char *letters_of(Context *ctx, Slice text) {
    BUFFER(letters, ctx);
    for (size_t at = 0; at < text.size; at++)
        buffer_repeat(&letters, text.data[at], !is_space(text.data[at]) && !strchr("*_~<>\\", text.data[at]));
    return buffer_keep(&letters, ctx);
}

static bool has_same_letters(const Replacing *job, const XmlNode *old, const XmlNode *fresh) {
    SCRATCH(scratch, job->ctx);
    return text_equal(
        letters_of(&scratch, slice_of(line_text(&scratch, old))),
        letters_of(&scratch, paragraph_drop_lead(job->editor, old, slice_of(line_text(&scratch, fresh)))));
}

static int rewrite_pair(Replacing *job, XmlNode *old, const XmlNode *fresh) {
    DocumentEditor *editor = job->editor;
    Scribe scribe;
    PASSAGE(wanted, job->ctx);
    bool is_unchanged;
    TRY(as_read_has_line(&is_unchanged, editor, old, job->markdown));
    /* A line that stands twice, or that the next one goes on from, may have been given other words here. */
    if (is_unchanged && has_same_letters(job, old, fresh))
        return 0;
    TRY(read_wanted(&wanted, job, old, fresh));
    TRY(word_scribe(&scribe, editor, editor->tracking));
    editor->line.part = editor->main;
    TRY(passage_read(&editor->line, old, PASSAGE_VISIBLE));
    EACH (piece, &editor->line.pieces)
        piece->is_named = piece->kind == PIECE_OBJECT && node_map_get(&job->given_away, piece->node);
    Choices choices;
    TRY(choices_note(&choices, job->ctx, old));
    TRY(passage_rewrite(&scribe, &editor->line, &wanted, REWRITE_REFUSES_LOSS | REWRITE_IS_MARKDOWN));
    return choices_keep(&choices, editor);
}

/* New items go on with the list that the rewritten ones are in. */
static int join_lists(Replacing *job) {
    Map lists = {0};
    EACH (fresh, &job->fresh) {
        const XmlNode *old = node_map_get(&job->forebears, *fresh);
        const char *own =
            old ? xml_get(paragraph_property(job->editor->document, old, "w:pPr/w:numPr/w:numId"), "w:val") : NULL;
        if (own && word_value(*fresh, "w:pPr/w:numPr/w:numId"))
            TRY(map_put(job->ctx, &lists, word_value(*fresh, "w:pPr/w:numPr/w:numId"), own));
    }
    EACH (fresh, &job->fresh) {
        XmlNode *number = xml_at(*fresh, "w:pPr/w:numPr/w:numId");
        if (map_get(&lists, xml_get(number, "w:val")))
            xml_set(job->ctx, number, "w:val", map_get(&lists, xml_get(number, "w:val")));
    }
    return 0;
}

/* A rejection puts the end of a bookmark back at the end of its paragraph. So one that stands elsewhere stays there,
 * unless a field would lose its target by that. */
static bool is_drawn_on(const Replacing *job, const XmlNode *block, const XmlNode *end) {
    EACH_BELOW (start, block, "w:bookmarkStart") {
        if (!text_equal(xml_get(start, "w:id"), xml_get(end, "w:id")))
            continue;
        EACH (field, &job->editor->before->fields)
            if (text_equal_caseless(field_argument(field), xml_get(start, "w:name")))
                return true;
        return xml_is(block, "w:p") && !xml_find_next(end, block, "w:r");
    }
    return false;
}

/* A comment is another person's words, so it moves to what takes its place rather than go with the old text. So does a
 * bookmark, if a new paragraph is the old one's like. While changes are tracked the old text stays, and only the ends
 * move on past the new. */
static int hand_over_markers(Replacing *job, XmlNode *block, XmlNode *heir, bool is_like) {
    NodeList markers = {0};
    bool is_tracking = job->editor->tracking;
    EACH_BELOW (node, heir && (is_like || !is_tracking) ? block : NULL, NULL)
        if (xml_is_any(node, "w:commentRangeEnd w:commentReference") || (is_like && xml_is(node, "w:bookmarkEnd")) ||
            (!is_tracking && (xml_is(node, "w:commentRangeStart") || (is_like && xml_is(node, "w:bookmarkStart")))))
            TRY(LIST_ADD(job->ctx, &markers, node));
    EACH (marker, &markers) {
        /* Those in a text box go with it. */
        if (xml_ancestor(*marker, "w:txbxContent") != xml_ancestor(block, "w:txbxContent"))
            continue;
        if (is_tracking && (xml_at(block, "w:pPr/w:sectPr") ||
                            (xml_is(*marker, "w:bookmarkEnd") && !is_drawn_on(job, block, *marker))))
            continue;
        if (text_ends((*marker)->name, "Start"))
            xml_child(heir, "w:pPr") ? xml_insert_after(xml_child(heir, "w:pPr"), *marker) : xml_prepend(heir, *marker);
        else
            xml_append(heir, xml_is((*marker)->parent, "w:r") ? run_isolate(job->editor, *marker) : *marker);
    }
    return 0;
}

/* Walks both lists in step. Between two pairs, the new blocks go after the old ones that they replace. */
static int merge(Replacing *job, const Place *end, Json *change) {
    DocumentEditor *editor = job->editor;
    NodeList doomed = {0};
    XmlNode *first = NULL, *latest = NULL;
    for (size_t old = 0, fresh = 0; old < job->old.count || fresh < job->fresh.count; old++, fresh++) {
        XmlNode *holder = xml_new(job->ctx, "holder");
        size_t gone = doomed.count, come = fresh;
        for (; old < job->old.count && !node_map_get(&job->heirs, job->old.items[old]); old++)
            TRY(LIST_ADD(job->ctx, &doomed, job->old.items[old]));
        for (; fresh < job->fresh.count && !node_map_get(&job->forebears, job->fresh.items[fresh]); fresh++)
            xml_append(holder, job->fresh.items[fresh]);
        XmlNode *kept = old < job->old.count ? job->old.items[old] : NULL, *heir = word_first(holder, "w:p");
        first = first ? first : holder && holder->first ? holder->first : kept;
        latest = heir ? heir : kept ? kept : latest;
        place_insert(editor, kept ? &(Place){.parent = kept->parent, .next = kept, .near = kept} : end, holder);
        if (kept)
            TRY(rewrite_pair(job, kept, job->fresh.items[fresh]));
        for (; gone < doomed.count; gone++, come++) {
            bool has_like = come < fresh && xml_is(job->fresh.items[come], "w:p");
            TRY(hand_over_markers(job, doomed.items[gone], has_like ? job->fresh.items[come] : latest, has_like));
        }
    }
    if (job->old.count > 1 || job->fresh.count > 1 || !job->heirs.count)
        json_add_count(job->ctx, change, "blocks", job->fresh.count);
    TRY(editor_mention(editor, change, first));
    return doomed.count ? blocks_delete(editor, &doomed, true) : 0;
}

/* Whether a cell of one of the blocks has only this text. */
static bool has_cell(Context *ctx, const NodeList *blocks, const char *text) {
    EACH (block, blocks)
        EACH_BELOW (cell, *block, "w:tc")
            if (text_equal(line_text(ctx, xml_child(cell, "w:p")), text))
                return true;
    return false;
}

/* Marks for merged cells that were retyped with spaces, or that make no rectangle, would be printed. */
static int refuse_merge_marks(const Replacing *job) {
    static const char *const marks[][2] = {{"^", "w:vMerge"}, {"<", "w:gridSpan"}, {"<", "w:hMerge"}};
    for (size_t index = 0; index < COUNT(marks); index++) {
        const char *mark = marks[index][0];
        bool has_merge = false;
        EACH (block, &job->old)
            has_merge |= xml_find(*block, marks[index][1]) != NULL;
        if (has_merge && has_cell(job->ctx, &job->fresh, mark) && !has_cell(job->ctx, &job->old, mark))
            return FAIL(job->ctx, QUIRE_REFUSED,
                        "Write a merged cell as |^| or |<|, with no spaces. For the sign itself, use set_cells.",
                        "\"%s\" would be printed, in a table where it stood for a merged cell", mark);
    }
    return 0;
}

/* The page break at the end of a section is the next heading's, so it stays unless the new text ends in one. */
static void leave_page_break(Replacing *job, const char *markdown) {
    static const char *const breaks[] = {"\\pagebreak", "\\newpage", "<!-- pagebreak -->", "(page break)"};
    const char *text = slice_copy(job->ctx, slice_trim(slice_of(markdown)));
    for (size_t index = 0; index < COUNT(breaks); index++)
        if (text_ends(text, breaks[index]))
            return;
    blocks_end_before(&job->old,
                      closing_page_break(job->editor, job->old.items[0], job->old.items[job->old.count - 1]));
}

int docx_replace(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    Replacing job = {.editor = editor, .ctx = edit->ctx};
    XmlNode *holder;
    bool is_restyled = json_get(op, "style") || json_get(op, "like"), is_done = false;
    TRY(address_range(&job.old, editor, op, "block"));
    if (json_boolean(op, "section", false))
        leave_page_break(&job, json_string(op, "markdown", ""));
    XmlNode *first = job.old.items[0], *last = job.old.items[job.old.count - 1];
    if (job.old.count == 1 && !is_restyled)
        TRY(as_read_rewrite(&is_done, editor, first, json_string(op, "markdown", "")));
    if (is_done)
        return editor_mention(editor, change, first);
    TRY(survey_old(&job));
    job.markdown = without_review_marks(&job, json_string(op, "markdown", ""));
    TRY(as_read_part_clauses(&job.markdown, editor, &job.old));
    Place place = {last->parent, xml_at(last, "w:pPr/w:sectPr") ? last : xml_next(last, NULL), first, NULL, false};
    TRY(compose_at(&holder, editor, &place, op, job.markdown));
    EACH_CHILD (block, holder)
        TRY(LIST_ADD(job.ctx, &job.fresh, block));
    TRY(refuse_merge_marks(&job));
    if (!is_restyled)
        TRY(pair_paragraphs(&job));
    /* A section ends with its last paragraph, so that stays last. */
    if (place.next == last && node_map_get(&job.heirs, last) && node_map_get(&job.heirs, last) != holder->last) {
        TRY(node_map_put(job.ctx, &job.forebears, node_map_get(&job.heirs, last), NULL));
        TRY(node_map_put(job.ctx, &job.heirs, last, NULL));
    }
    TRY(place_objects(&job, holder));
    TRY(join_lists(&job));
    return merge(&job, &place, change);
}
