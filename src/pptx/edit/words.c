/* `words`: a look for some words of a text, wherever they stand in it. */
#include "drawing/color.h"
#include "pptx/edit/content.h"
#include "text/match.h"

/* Has a run begin at an offset of the paragraph's text. */
static int split_at(Context *ctx, Passage *passage, XmlNode *paragraph, size_t offset) {
    size_t index = passage_piece_at(passage, offset);
    const Piece *piece = index < passage->pieces.count ? &passage->pieces.items[index] : NULL;
    if (!piece || piece->kind != PIECE_TEXT || piece->start == offset || piece->is_symbol)
        return 0;
    XmlNode *run = piece->node->parent, *rest = xml_insert_after(run, xml_copy(ctx, run));
    const char *text = xml_text(piece->node);
    size_t size = MIN(offset - piece->start, strlen(text));
    xml_set_text(ctx, xml_child(rest, "a:t"), text + size);
    xml_set_text(ctx, piece->node, slice_copy(ctx, (Slice){text, size}));
    return passage_read(passage, paragraph, 0);
}

static int format_run(const Page *page, XmlNode *run, const Json *look) {
    static const char *const shifts[][2] = {{"0", "0%"}, {"30000", "30%"}, {"-25000", "-25%"}};
    Context *ctx = page->ctx;
    XmlNode *properties = xml_ensure(ctx, run, "a:rPr");
    int shift = text_index(json_string(look, "position", NULL), "normal raised lowered");
    Color color;
    if (shift >= 0)
        xml_set(ctx, properties, "baseline", shifts[shift][page->part->package->strict]);
    if (json_get(look, "highlight")) {
        TRY(color_parse(&color, ctx, json_string(look, "highlight", "")));
        xml_remove_children(properties, "a:highlight");
        xml_append(xml_ensure(ctx, properties, "a:highlight"), color_node(ctx, color));
    }
    return text_run_apply_look(ctx, properties, look);
}

static int format_paragraph(size_t *count, const Page *page, XmlNode *paragraph, Matcher *matcher, const Json *look) {
    SCRATCH(scratch, page->ctx);
    PASSAGE(passage, &scratch);
    MatchList matches = {0};
    TRY(passage_read(&passage, paragraph, 0));
    TRY(matcher_find(&matches, matcher, buffer_slice(&passage.text), ""));
    EACH (match, &matches) {
        TRY(context_check(page->ctx));
        TRY(split_at(page->ctx, &passage, paragraph, match->start));
        TRY(split_at(page->ctx, &passage, paragraph, match->end));
        EACH (piece, &passage.pieces)
            if (piece_is_text(piece) && piece->start >= match->start && piece->start < match->end)
                TRY(format_run(page, xml_is(piece->node, "a:t") ? piece->node->parent : piece->node, look));
    }
    *count += matches.count;
    return 0;
}

int text_format_words(const Page *page, const NodeList *paragraphs, const Json *words) {
    EACH_JSON (look, words) {
        Matcher *matcher;
        size_t count = 0;
        TRY(matcher_open(&matcher, page->ctx, look));
        EACH (paragraph, paragraphs)
            TRY(format_paragraph(&count, page, *paragraph, matcher, look));
        if (!count)
            return FAIL(page->ctx, QUIRE_NOT_FOUND, "Give the words as they show, without marks.",
                        "the text has no \"%s\" to format", text_brief(page->ctx, json_string(look, "find", ""), 60));
    }
    return 0;
}

int shape_format_words(const Page *page, const XmlNode *shape, const Json *look) {
    NodeList paragraphs = {0};
    EACH_BELOW (paragraph, json_get(look, "words") ? shape : NULL, "a:p")
        TRY(LIST_ADD(page->ctx, &paragraphs, paragraph));
    return text_format_words(page, &paragraphs, json_get(look, "words"));
}
