/* Words that went from one place and came at another as they were, such as a sentence, are a move too. */
#include "docx/compare/engine.h"

/* Fewer are the same by chance. */
enum { SHORTEST_MOVE = 40 };

/* Empty unless the change is the comparison's own and holds only words. */
static Slice words_of(Context *scratch, const Comparison *job, const XmlNode *change) {
    BUFFER(text, scratch);
    if (!change->first || !xml_is(change->parent, "w:p") || !text_equal(xml_get(change, "w:date"), job->editor->date))
        return (Slice){0};
    EACH_CHILD (run, change) {
        EACH_CHILD (child, run) {
            if (!xml_is(run, "w:r") || !xml_is_any(child, "w:t w:delText w:rPr"))
                return (Slice){0};
            buffer_add(&text, xml_text(child));
        }
    }
    Slice words = slice_trim(buffer_slice(&text));
    return words.size < SHORTEST_MOVE ? (Slice){0} : slice_keep(scratch, words);
}

static void make_move(DocumentEditor *editor, XmlNode *change, const char *name) {
    bool is_source = xml_is(change, "w:del");
    EACH_BELOW (text, change, "w:delText")
        xml_rename(text, "w:t");
    xml_rename(change, is_source ? "w:moveFrom" : "w:moveTo");
    track_move_range(editor, change, change, is_source, name);
}

int sentences_find_moves(Comparison *job, XmlNode *story) {
    SCRATCH(scratch, job->ctx);
    Map gone = {0};
    EACH_BELOW (deletion, job->combines ? NULL : story, "w:del") {
        Slice words = xml_ancestor(deletion, "w:txbxContent") ? (Slice){0} : words_of(&scratch, job, deletion);
        if (words.size && !mark_of(xml_ancestor(deletion, "w:tr"), DELETED_MARKS))
            TRY(map_store(&scratch, &gone, words, deletion));
    }
    EACH_BELOW (insertion, gone.count ? story : NULL, "w:ins") {
        Slice words = xml_ancestor(insertion, "w:txbxContent") ? (Slice){0} : words_of(&scratch, job, insertion);
        XmlNode *source = words.size ? map_find(&gone, words) : NULL;
        if (!xml_is(source, "w:del") || mark_of(xml_ancestor(insertion, "w:tr"), INSERTED_MARKS) ||
            xml_child(insertion->parent, "w:moveTo"))
            continue;
        const char *name = text_format(job->ctx, "move%" PRId64, editor_next_id(job->editor));
        make_move(job->editor, source, name);
        make_move(job->editor, insertion, name);
    }
    return 0;
}
