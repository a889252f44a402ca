/* A cell's text as a caller gives it. Neither view tells a line break from the end of a paragraph there: Markdown has
 * <br> for both, and JSON a new line. So the cell's old text decides. */
#include "pptx/edit/content.h"
#include "text/markup.h"

typedef struct OldLine {
    Slice words;
    bool breaks; /* A line break follows it, and not the end of its paragraph. */
} OldLine;

typedef struct OldCell {
    LIST(OldLine) lines;
    size_t filled; /* Paragraphs that have words. */
    bool has_list, has_breaks;
} OldCell;

static bool is_item(const XmlNode *paragraph) {
    EACH_CHILD (setting, xml_child(paragraph, "a:pPr"))
        if (xml_is_any(setting, "a:buChar a:buAutoNum a:buBlip"))
            return true;
    return false;
}

static int read_old(OldCell *out, Context *ctx, const XmlNode *cell) {
    bool is_empty = !xml_find(cell, "a:t");
    *out = (OldCell){0};
    EACH_NAMED (paragraph, text_body(cell), "a:p") {
        bool is_filled = xml_find(paragraph, "a:t");
        out->filled += is_filled;
        out->has_list |= (is_filled || is_empty) && is_item(paragraph);
        out->has_breaks |= xml_child(paragraph, "a:br") != NULL;
    }
    EACH_NAMED (paragraph, out->has_breaks ? text_body(cell) : NULL, "a:p") {
        PASSAGE(passage, ctx);
        BUFFER(text, ctx);
        TRY(passage_read(&passage, paragraph, 0));
        passage_add_plain(&text, &passage);
        for (const char *line = buffer_keep(&text, ctx); line;) {
            size_t size = strcspn(line, "\n");
            TRY(LIST_ADD(ctx, &out->lines, (OldLine){slice_trim((Slice){line, size}), line[size] != 0}));
            line = line[size] ? line + size + 1 : NULL;
        }
    }
    return 0;
}

static int plain_of(const char **out, Context *ctx, Slice source, bool is_literal) {
    PASSAGE(passage, ctx);
    BUFFER(text, ctx);
    TRY(markup_parse_back(&passage, slice_keep(ctx, source), is_literal ? GRAMMAR_PLAIN : GRAMMAR_FEW, NULL));
    EACH (piece, &passage.pieces)
        buffer_append(&text, piece->text);
    *out = buffer_keep(&text, ctx);
    return 0;
}

/* Whether the cell had a line break between the last line of `before` and the first of `after`; or, if those were no
 * neighbours, after the one or before the other. */
static bool had_line_break(const OldCell *old, const char *before, const char *after) {
    Paragraph ending = {.text = strrchr(before, '\n') ? strrchr(before, '\n') + 1 : before}, opening = {.text = after};
    if (old->has_list)
        paragraph_read_marker(&ending);
    Slice last = slice_trim(slice_of(ending.text)), first = slice_trim((Slice){after, strcspn(after, "\n")});
    bool had = false;
    for (size_t index = 1; index < old->lines.count; index++) {
        const OldLine *line = &old->lines.items[index - 1];
        bool ends_alike = slice_equal(line->words, last), begins_alike = slice_equal(line[1].words, first);
        if (ends_alike && begins_alike)
            return line->breaks;
        had |= line->breaks && ((ends_alike && last.size) || (begins_alike && first.size));
    }
    return had && !(old->has_list && paragraph_read_marker(&opening));
}

/* A <br> that is escaped, or within emphasis or a link, ends none: the two sides would read otherwise on their own. */
static int ends_paragraph(bool *out, Context *ctx, const OldCell *old, const char *line, const char *tag) {
    SCRATCH(scratch, ctx);
    const char *whole, *before, *after;
    TRY(plain_of(&whole, &scratch, slice_of(line), false));
    TRY(plain_of(&before, &scratch, slice_between(line, tag), false));
    TRY(plain_of(&after, &scratch, slice_of(tag + strlen("<br>")), false));
    *out = text_equal(whole, text_format(&scratch, "%s\n%s", before, after)) && !had_line_break(old, before, after);
    return context_check(ctx);
}

static int part_paragraphs(Paragraphs *paragraphs, Context *ctx, const OldCell *old) {
    Paragraphs parted = {0};
    EACH (paragraph, paragraphs) {
        Paragraph rest = *paragraph;
        for (const char *tag = rest.text; !rest.is_literal && (tag = strstr(tag, "<br>")); tag += strlen("<br>")) {
            bool ends;
            TRY(ends_paragraph(&ends, ctx, old, rest.text, tag));
            if (!ends)
                continue;
            TRY(LIST_ADD(ctx, &parted, (Paragraph){.text = slice_copy(ctx, slice_between(rest.text, tag))}));
            rest.text = tag + strlen("<br>");
            parted.keeps_blanks = old->filled > 0;
        }
        TRY(LIST_ADD(ctx, &parted, rest));
    }
    /* A text that has empty lines of its own says where they are. */
    EACH (paragraph, &parted)
        parted.keeps_blanks &= *paragraph->text != 0;
    *paragraphs = parted;
    return 0;
}

static int join_broken_lines(Paragraphs *lines, Context *ctx, const OldCell *old) {
    Paragraphs joined = {0};
    const char *before = "", *after;
    EACH (line, lines) {
        TRY(plain_of(&after, ctx, slice_of(line->text), line->is_literal));
        if (joined.count && had_line_break(old, before, after)) {
            Paragraph *open = &joined.items[joined.count - 1];
            open->text = text_format(ctx, "%s%s%s", open->text, line->is_literal ? "\v" : "<br>", line->text);
        } else {
            TRY(LIST_ADD(ctx, &joined, *line));
        }
        before = after;
    }
    *lines = joined;
    return context_check(ctx);
}

/* Where some lines come with their bullets or numbers, the others are meant to have none. */
static int read_items(Paragraphs *paragraphs, const Page *page, const XmlNode *cell) {
    bool has_items = false;
    TRY(paragraphs_read_leads(paragraphs, page, cell));
    EACH (paragraph, paragraphs)
        has_items |= paragraph->same ? is_item(paragraph->same) : paragraph->has_lead;
    EACH (paragraph, paragraphs)
        if (has_items && !paragraph->has_lead && *paragraph->text)
            paragraph->bullet = BULLET_NONE;
    return 0;
}

/* A list may move to a new row. One line is not enough to tell: "- 5%" is a figure. */
static bool takes_moved_list(const XmlNode *cell, const char *text) {
    bool has_item = false;
    for (const char *tag = text; !has_item && (tag = strstr(tag, "<br>")); tag += strlen("<br>"))
        has_item = paragraph_read_marker(&(Paragraph){.text = tag + strlen("<br>")});
    /* While rows are replaced, the old ones stand beside the table. */
    EACH_BELOW (paragraph, has_item && !xml_find(cell, "a:t") ? xml_ancestor(cell, "a:graphicData") : NULL, "a:p")
        if (is_item(paragraph))
            return true;
    return false;
}

int paragraphs_for_cell(Paragraphs *out, const Page *page, const XmlNode *cell, const char *text, bool is_literal) {
    Context *ctx = page->ctx;
    OldCell old;
    TRY(read_old(&old, ctx, cell));
    old.has_list |= takes_moved_list(cell, text);
    TRY(paragraphs_from_lines(out, ctx, text, NULL, is_literal));
    /* A text that has both says itself which is which. */
    if (old.has_breaks && (is_literal || !strstr(text, "<br>")))
        TRY(join_broken_lines(out, ctx, &old));
    else if (old.filled > 1 || old.has_list)
        TRY(part_paragraphs(out, ctx, &old));
    return old.has_list && !is_literal ? read_items(out, page, cell) : 0;
}
