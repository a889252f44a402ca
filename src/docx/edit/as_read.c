#include "docx/edit/as_read.h"

#include "docx/refresh/refresh.h"
#include "text/markup.h"
#include "text/words.h"

static int own_markdown(Slice *out, Context *scratch, DocumentEditor *editor, const XmlNode *paragraph) {
    BUFFER(own, scratch);
    editor->line.part = editor_part_of(editor, paragraph);
    TRY(passage_read(&editor->line, paragraph, PASSAGE_VISIBLE));
    TRY(markup_write(&own, &editor->line, GRAMMAR_FULL));
    *out = slice_trim(slice_keep(scratch, buffer_slice(&own)));
    return 0;
}

static bool keeps_heading(const DocumentEditor *editor, const XmlNode *paragraph, Slice line, Slice own) {
    return slice_starts(line, "#") || !own.size || !paragraph_heading_level(editor->document, paragraph);
}

static Slice first_word(Slice text) {
    const char *space = text.size ? memchr(text.data, ' ', text.size) : NULL;
    return space ? slice_between(text.data, space) : text;
}

/* Whether it asks for what only a whole Markdown parser makes: another kind of block, a new link, note or picture. */
static bool adds_structure(Context *scratch, Slice own, Slice line) {
    static const char *const signs[] = {"](#",         "![", "[^", "://", "www.",  "@",
                                        "\\pagebreak", "`",  "$",  "<u>", "<mark>"};
    Slice word = first_word(line);
    if (!slice_equal(word, first_word(own)) && word.size &&
        (strchr("#>-+(|[", *word.data) || slice_is(word, "*") || is_digit(*word.data)))
        return true;
    const char *before = slice_copy(scratch, own), *after = slice_copy(scratch, line);
    for (size_t index = 0; index < COUNT(signs); index++) {
        const char *old = before, *fresh = after;
        for (; (fresh = strstr(fresh, signs[index])); fresh++, old++)
            if (!(old = strstr(old, signs[index])))
                return true;
    }
    return slice_contains(line, "![") && slice_contains(line, "](");
}

int as_read_rewrite(bool *is_done, DocumentEditor *editor, XmlNode *paragraph, const char *markdown) {
    SCRATCH(scratch, editor->ctx);
    CommonList commons = {0};
    Slice own, whole = slice_trim(slice_of(markdown));
    size_t shared = 0;
    *is_done = false;
    if (!whole.size || !xml_is(paragraph, "w:p") || paragraph_is_deleted(paragraph))
        return 0;
    TRY(own_markdown(&own, &scratch, editor, paragraph));
    Slice line = slice_trim(paragraph_drop_lead(editor, paragraph, whole));
    if (!keeps_heading(editor, paragraph, whole, own) || (*is_done = slice_equal(own, line)))
        return 0;
    if (memchr(whole.data, '\n', whole.size) || adds_structure(&scratch, own, line))
        return 0;
    /* With no marks at all it is a change of words, which leaves the emphasis of those that stay. */
    if (!strpbrk(markdown, "*_<~$[") && strpbrk(slice_copy(&scratch, own), "*<~$"))
        return 0;
    TRY(words_in_common(&commons, &scratch, own, line, false));
    EACH (common, &commons)
        shared += words_count((Slice){own.data + common->old_start, common->old_end - common->old_start});
    if (!(*is_done = shared && 2 * shared >= words_count(own)))
        return 0;
    return paragraph_set(editor, paragraph, line, GRAMMAR_FULL, REWRITE_REFUSES_LOSS);
}

int as_read_has_line(bool *out, DocumentEditor *editor, const XmlNode *paragraph, const char *markdown) {
    SCRATCH(scratch, editor->ctx);
    Slice own;
    TRY(own_markdown(&own, &scratch, editor, paragraph));
    const char *text = slice_copy(&scratch, own), *start = *text ? strstr(markdown, text) : NULL;
    while (start && start > markdown && start[-1] != '\n')
        start--;
    *out = start &&
           slice_equal(own, slice_trim(paragraph_drop_lead(editor, paragraph, (Slice){start, strcspn(start, "\n")})));
    return 0;
}

int as_read_part_clauses(const char **markdown, DocumentEditor *editor, const NodeList *blocks) {
    SCRATCH(scratch, editor->ctx);
    BUFFER(parted, editor->ctx);
    Map labels = {0};
    EACH (block, blocks) {
        const Numbered *clause = node_map_get(&editor->before->by_node, *block);
        Slice label = first_word(slice_trim(slice_of(clause ? clause->shown : NULL)));
        /* Markdown itself knows "1." and "1)", and quire's knows "(a)". */
        if (label.size && *label.data != '(' && strspn(label.data, "0123456789") + 1 != label.size)
            TRY(map_store(&scratch, &labels, label, clause));
    }
    if (!labels.count || strstr(*markdown, "```"))
        return 0;
    for (Slice rest = slice_of(*markdown), line; slice_split(&line, &rest, '\n');) {
        bool is_clause = slice_trim(line).size && map_find(&labels, first_word(slice_trim(line)));
        buffer_add(&parted, is_clause ? "\n" : "");
        buffer_append(&parted, is_clause ? slice_trim(line) : line);
        buffer_put(&parted, '\n');
    }
    *markdown = buffer_keep(&parted, editor->ctx);
    return 0;
}
