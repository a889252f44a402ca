/* Writing paragraphs into a shape. One that keeps some of its words is rewritten in place, so that their looks and
 * links stay, and its bullet and its animation. The others are new, in the look of those that they replace. */
#include "pptx/edit/content.h"
#include "text/align.h"
#include "text/rewrite.h"
#include "text/words.h"

typedef struct Writing {
    Page *page;
    Context *ctx, *scratch;
    XmlNode *shape;
    const Paragraphs *paragraphs;
    Scribe scribe;
    NodeList old, result;
    TextList old_texts, new_texts;
    size_t *forebears; /* For each new paragraph, the old one whose place it takes, or UNPAIRED. */
    size_t *places;    /* For each old one, its position in the result, or UNPAIRED. */
} Writing;

static int make_link(XmlNode **out, void *owner, const char *address) {
    return slide_link_new(out, owner, address);
}

static const char *inherited_alignment(void *owner, const XmlNode *paragraph) {
    const Page *page = owner;
    ParagraphStyle style = text_style_of(&page->styling, paragraph->parent->parent, paragraph);
    for (size_t index = 0; index < COUNT(style.sources) && xml_ancestor(paragraph, "p:spTree") == page->tree; index++)
        if (xml_get(style.sources[index], "algn"))
            return xml_get(style.sources[index], "algn");
    return NULL;
}

Scribe page_scribe(Page *page) {
    Scribe scribe = drawing_scribe(page->ctx);
    scribe.owner = page;
    scribe.make_link = make_link;
    scribe.inherited_alignment = inherited_alignment;
    return scribe;
}

/* That of most of the text, so that a bold first word does not make all the new text bold. */
static int look_of(XmlNode **out, const Writing *job, const XmlNode *model) {
    PASSAGE(passage, job->scratch);
    TRY(passage_read(&passage, model, 0));
    const Piece *main = passage_main_look(&passage, 0, passage.pieces.count);
    const XmlNode *own = main ? main->look : xml_child(model, "a:endParaRPr");
    own = own || main ? own : xml_at(model, "a:r/a:rPr");
    NEED(*out = own ? xml_copy(job->ctx, own) : xml_new(job->ctx, "a:rPr"));
    xml_rename(*out, "a:rPr");
    xml_remove_children(*out, "a:hlinkClick a:hlinkMouseOver");
    xml_set(job->ctx, *out, "err", NULL);
    /* An equation that stands alone gives its size and its colour. */
    const XmlNode *letter = main ? NULL : xml_child(xml_find(model, "m:r"), "a:rPr");
    if (xml_get(letter, "sz"))
        xml_set(job->ctx, *out, "sz", xml_get(letter, "sz"));
    if (xml_child(letter, "a:solidFill")) {
        xml_remove_children(*out, "a:noFill a:solidFill a:gradFill a:blipFill a:pattFill a:grpFill");
        xml_place(*out, xml_copy(job->ctx, xml_child(letter, "a:solidFill")));
    }
    /* What marks only some words is not the paragraph's look. */
    unsigned marks = main ? main->marks & ~passage.shared_marks : 0;
    xml_set(job->ctx, marks & MARK_BOLD ? *out : NULL, "b", NULL);
    xml_set(job->ctx, marks & MARK_ITALIC ? *out : NULL, "i", NULL);
    xml_set(job->ctx, marks & MARK_STRUCK ? *out : NULL, "strike", NULL);
    xml_set(job->ctx, marks & (MARK_RAISED | MARK_LOWERED) ? *out : NULL, "baseline", NULL);
    return 0;
}

static Grammar grammar_of(const Paragraph *paragraph) {
    if (paragraph->is_literal)
        return GRAMMAR_PLAIN;
    return paragraph->is_markdown ? GRAMMAR_FULL : GRAMMAR_FEW;
}

static Slice source_of(Context *ctx, const Paragraph *paragraph) {
    Slice text = slice_keep(ctx, slice_of(paragraph->text));
    for (char *at = (char *)text.data; paragraph->is_literal && (at = strchr(at, '\v'));)
        *at = '\n';
    return text;
}

static void set_level(Context *ctx, XmlNode *properties, int level) {
    xml_set(ctx, properties, "lvl", level ? text_format(ctx, "%d", level) : NULL);
    xml_set(ctx, properties, "marL", NULL);
    xml_set(ctx, properties, "indent", NULL);
    xml_remove_children(properties, "a:buNone a:buAutoNum a:buChar a:buBlip");
}

static int write_anew(XmlNode **out, Writing *job, const Paragraph *paragraph, const XmlNode *model) {
    Context *ctx = job->ctx;
    XmlNode *node = *out = xml_add(ctx, text_body(job->shape), "a:p"), *look;
    PASSAGE(wanted, job->scratch);
    TRY(look_of(&look, job, model));
    XmlNode *properties =
        xml_append(node, xml_child(model, "a:pPr") ? xml_copy(ctx, xml_child(model, "a:pPr")) : xml_new(ctx, "a:pPr"));
    NEED(node && properties);
    if (text_level(model) != paragraph->level)
        set_level(ctx, properties, paragraph->level);
    /* An equation that is built becomes a part of the slide. */
    wanted.ctx = paragraph->is_markdown ? ctx : job->scratch;
    wanted.part = job->page->part;
    TRY(markup_parse(&wanted, source_of(job->scratch, paragraph), grammar_of(paragraph), NULL));
    TRY(drawing_add_passage(&job->scribe, node, &wanted, look));
    page_direct_paragraph(job->page, job->shape, node);
    if (!xml_child(node, "a:r"))
        xml_rename(xml_append(node, look), "a:endParaRPr");
    return 0;
}

static int rewrite(Writing *job, XmlNode *node, const Paragraph *paragraph) {
    PASSAGE(old, job->scratch);
    old.part = job->page->part;
    TRY(passage_read(&old, node, 0));
    unsigned options = xml_is(job->shape, "p:sp") && !paragraph->is_literal ? REWRITE_REFUSES_LOSS : 0;
    TRY(passage_set(&job->scribe, &old, source_of(job->scratch, paragraph), grammar_of(paragraph), options));
    if (!old.text.size)
        page_direct_paragraph(job->page, job->shape, node);
    if (paragraph->has_level && text_level(node) != paragraph->level)
        set_level(job->ctx, xml_ensure(job->ctx, node, "a:pPr"), paragraph->level);
    return 0;
}

static int read_texts(Writing *job) {
    PASSAGE(passage, job->scratch);
    BUFFER(text, job->scratch);
    EACH (node, &job->old) {
        text.size = 0;
        TRY(passage_read(&passage, *node, 0));
        passage_add_plain(&text, &passage);
        TRY(LIST_ADD(job->scratch, &job->old_texts, buffer_keep(&text, job->scratch)));
    }
    EACH (paragraph, job->paragraphs) {
        text.size = 0;
        TRY(paragraph->same
                ? passage_read(&passage, paragraph->same, 0)
                : markup_parse_back(&passage, source_of(job->scratch, paragraph), grammar_of(paragraph), NULL));
        EACH (piece, &passage.pieces)
            buffer_append(&text, piece->text);
        TRY(LIST_ADD(job->scratch, &job->new_texts, buffer_keep(&text, job->scratch)));
    }
    return 0;
}

static int print_texts(Prints *out, Context *ctx, const TextList *texts) {
    EACH (text, texts) {
        Print print = {0};
        TRY(print_add_words(&print, ctx, slice_of(*text)));
        TRY(LIST_ADD(ctx, out, print));
    }
    return 0;
}

static Slice key_of(const XmlNode *const *node) {
    return (Slice){(const char *)node, sizeof *node};
}

/* A line that the view showed is that paragraph again, wherever it stands now. If it stands twice, one is a copy. */
static int pair_known_lines(Writing *job) {
    Map unclaimed = {0};
    bool *is_claimed = NEW_ARRAY(job->scratch, bool, job->old.count);
    NEED(is_claimed);
    EACH (node, &job->old)
        TRY(map_store(job->scratch, &unclaimed, key_of((const XmlNode *const *)node), node));
    EACH (paragraph, job->paragraphs) {
        XmlNode **node = paragraph->same ? map_find(&unclaimed, key_of(&paragraph->same)) : NULL;
        size_t old = node ? (size_t)(node - job->old.items) : 0;
        if (!node)
            continue;
        job->forebears[paragraph - job->paragraphs->items] = is_claimed[old] ? UNPAIRED : old;
        is_claimed[old] = true;
    }
    EACH (paragraph, job->paragraphs) {
        size_t *old = &job->forebears[paragraph - job->paragraphs->items];
        if (!paragraph->same && *old != UNPAIRED && is_claimed[*old])
            *old = UNPAIRED;
    }
    return 0;
}

/* Pairs by likeness, and what is left between two pairs by position. */
static int pair_paragraphs(Writing *job) {
    Prints old = {0}, fresh = {0};
    Pairings pairs;
    TRY(read_texts(job));
    TRY(print_texts(&old, job->scratch, &job->old_texts));
    TRY(print_texts(&fresh, job->scratch, &job->new_texts));
    TRY(align(&pairs, job->scratch, &old, &fresh, true));
    const Pairing *spare = pairs.items;
    EACH (pair, &pairs) {
        while (spare < pair && (spare->after != UNPAIRED || !*job->old_texts.items[spare->before]))
            spare++;
        if (pair->after == UNPAIRED)
            continue;
        job->forebears[pair->after] = pair->before == UNPAIRED && spare < pair ? spare++->before : pair->before;
        spare = pair->before == UNPAIRED ? spare : pair + 1;
    }
    return pair_known_lines(job);
}

static int take(Writing *job, XmlNode *node, size_t old) {
    if (old != UNPAIRED)
        job->places[old] = job->result.count;
    return LIST_ADD(job->scratch, &job->result, node);
}

/* The view leaves out paragraphs that are only space, so a text that was read from it cannot mean them to go. */
static int take_blanks_from(Writing *job, size_t old) {
    for (; job->paragraphs->keeps_blanks && old < job->old_texts.count && job->places[old] == UNPAIRED &&
           !slice_trim(slice_of(job->old_texts.items[old])).size;
         old++)
        TRY(take(job, job->old.items[old], old));
    return 0;
}

/* A macro, or a jump such as "next slide". No view shows it, so a caller can neither write it nor mean it to go. */
static const XmlNode *action_of(const XmlNode *run) {
    const XmlNode *link = xml_at(run, "a:rPr/a:hlinkClick");
    return xml_get(link, "action") && text_is_empty(xml_get(link, "r:id")) ? link : NULL;
}

static bool has_action(const XmlNode *paragraph) {
    EACH_NAMED (run, paragraph, "a:r")
        if (action_of(run))
            return true;
    return false;
}

/* A run of a paragraph all of whose words do one such thing, or NULL. */
static const XmlNode *button_in(const XmlNode *paragraph) {
    const XmlNode *first = NULL;
    EACH_NAMED (run, paragraph, "a:r") {
        if (!slice_trim(slice_of(xml_text(xml_child(run, "a:t")))).size)
            continue;
        first = first ? first : run;
        if (!action_of(run) || !xml_equal(action_of(run), action_of(first)))
            return NULL;
    }
    return first;
}

static void take_actions(Context *ctx, XmlNode *paragraph, const XmlNode *button) {
    EACH_NAMED (run, paragraph, "a:r") {
        const XmlNode *hover = xml_at(button, "a:rPr/a:hlinkMouseOver");
        XmlNode *look = xml_ensure(ctx, run, "a:rPr");
        if (xml_child(look, "a:hlinkClick"))
            continue;
        xml_place(look, xml_copy(ctx, action_of(button)));
        if (hover)
            xml_place(look, xml_copy(ctx, hover));
    }
}

static int write_each(Writing *job) {
    const XmlNode *by_level[TEXT_LEVELS] = {0}, *first = job->old.count ? job->old.items[0] : NULL;
    Lists lists = bullet_lists(job->page, &job->old, job->paragraphs);
    for (size_t index = job->old.count; index--;)
        by_level[text_level(job->old.items[index])] = job->old.items[index];
    TRY(take_blanks_from(job, 0));
    EACH (paragraph, job->paragraphs) {
        size_t index = (size_t)(paragraph - job->paragraphs->items), old = job->forebears[index];
        XmlNode *node = old < job->old.count ? job->old.items[old] : NULL;
        int level = paragraph->level;
        bool is_kept = false;
        if (node && text_level(node) == level && xml_find(node, "a:t"))
            by_level[level] = node;
        if (node)
            TRY(words_are_shared(&is_kept, job->scratch, slice_of(job->old_texts.items[old]),
                                 slice_of(job->new_texts.items[index])));
        const XmlNode *button = is_kept || paragraph->same ? NULL : button_in(node);
        if (node && !is_kept && !paragraph->same && !button && has_action(node) && *paragraph->text)
            return FAIL(job->ctx, QUIRE_REFUSED,
                        "Change those words with replace_text, which keeps it. To drop it, set the text to \"\" first.",
                        "some words of \"%s\" run a macro or a jump, which would be lost",
                        text_brief(job->ctx, job->old_texts.items[old], 60));
        if (paragraph->same && !node)
            NEED(node = xml_append(text_body(job->shape), xml_copy(job->ctx, paragraph->same)));
        else if (!paragraph->same)
            TRY(is_kept ? rewrite(job, node, paragraph)
                        : write_anew(&node, job, paragraph, by_level[level] ? by_level[level] : first));
        if (button)
            take_actions(job->ctx, node, button);
        TRY(text_paragraph_apply_look(job->ctx, node, paragraph->look));
        TRY(bullet_write(job->page, &lists, node, paragraph, old == UNPAIRED));
        XmlNode *properties = xml_child(node, "a:pPr");
        if (!is_kept && properties && !properties->attributes && !properties->first)
            xml_remove(properties);
        TRY(take(job, node, old));
        TRY(old == UNPAIRED ? 0 : take_blanks_from(job, old + 1));
    }
    return 0;
}

/* Touches only what is out of place, so that a shape that stays as it was is not written anew. */
static int arrange(Writing *job) {
    XmlNode *body = text_body(job->shape);
    for (size_t old = 0; old < job->old.count; old++)
        if (job->places[old] == UNPAIRED || job->result.items[job->places[old]] != job->old.items[old])
            xml_remove(job->old.items[old]);
    XmlNode *next = xml_child(body, "a:p");
    EACH (node, &job->result) {
        if (*node == next)
            next = xml_next(next, "a:p");
        else
            xml_insert_before(next, *node);
    }
    if (xml_is(job->shape, "p:sp") && !xml_ancestor(job->shape, "mc:Fallback")) {
        timing_follow(job->page, shape_id(job->shape), job->places, job->old.count);
        return animate_rewritten(job->page, job->shape, job->places, job->old.count);
    }
    return 0;
}

/* The lines of one text share its look, and its words may stand in any of them. */
static int format_words(const Writing *job) {
    NodeList lines = {0};
    const Paragraph *all = job->paragraphs->items;
    for (size_t index = 0; index < job->paragraphs->count && !job->paragraphs->keeps_blanks; index++) {
        if (!json_get(all[index].look, "words"))
            continue;
        TRY(LIST_ADD(job->scratch, &lines, job->result.items[index]));
        if (index + 1 < job->paragraphs->count && all[index + 1].look == all[index].look)
            continue;
        TRY(text_format_words(job->page, &lines, json_get(all[index].look, "words")));
        lines.count = 0;
    }
    return 0;
}

int text_write(Page *page, XmlNode *shape, const Paragraphs *paragraphs) {
    Context *ctx = page->ctx;
    SCRATCH(scratch, ctx);
    Paragraphs nothing = {&(Paragraph){.text = ""}, 1, 1, false};
    Writing job = {page, ctx, &scratch, shape, paragraphs->count ? paragraphs : &nothing, .scribe = page_scribe(page)};
    if (!text_body(shape))
        xml_add(ctx,
                xml_is(shape, "a:tc") ? xml_prepend(shape, xml_new(ctx, "a:txBody"))
                                      : xml_ensure(ctx, shape, "p:txBody"),
                "a:bodyPr");
    EACH_NAMED (node, text_body(shape), "a:p")
        TRY(LIST_ADD(&scratch, &job.old, node));
    NEED(job.forebears = NEW_ARRAY(&scratch, size_t, job.paragraphs->count + job.old.count));
    memset(job.forebears, 0xFF, sizeof(size_t) * (job.paragraphs->count + job.old.count));
    job.places = job.forebears + job.paragraphs->count;
    const XmlNode *links = xml_find(text_body(shape), "a:hlinkClick") || xml_find(text_body(shape), "a:hlinkMouseOver")
                               ? xml_copy(&scratch, text_body(shape))
                               : NULL;
    if (xml_find(text_body(shape), "a:t") || xml_find(text_body(shape), "a14:m"))
        TRY(pair_paragraphs(&job));
    TRY(write_each(&job));
    TRY(format_words(&job));
    TRY(arrange(&job));
    return links ? page_release_links(page, links) : 0;
}
