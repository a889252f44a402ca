/* Writing runs of DrawingML. */
#include "text/scribe.h"
#include "text/script.h"
#include "text/symbols.h"

/* A run's language decides which of the theme's fonts it gets, and how its punctuation runs. */
static const char *language_needed(const XmlNode *look, Slice text) {
    if (!text_needs_script(text))
        return NULL;
    Script script = text_script(text), has = language_script(text_or(xml_get(look, "lang"), "en"));
    return has == script || (script == SCRIPT_CHINESE && has > script) ? NULL : script_language(script);
}

static bool can_type(Scribe *scribe, const Piece *piece, Slice text) {
    (void)scribe;
    return !memchr(text.data, '\n', text.size) &&
           (text_needs_script(piece->text) || !language_needed(piece->look, text));
}

static XmlNode *isolate(Scribe *scribe, XmlNode *node) {
    (void)scribe;
    return xml_is(node, "a:t") ? node->parent : node;
}

static void place(Scribe *scribe, const Passage *passage, XmlNode *holder, const Piece *piece, bool is_after) {
    XmlNode *end = xml_child(passage->node, "a:endParaRPr");
    if (!piece && end)
        xml_insert_before(end, holder);
    else if (!piece)
        xml_append(passage->node, holder);
    else if (piece->kind == PIECE_CLOSE || (is_after && piece->kind != PIECE_OPEN))
        xml_insert_after(isolate(scribe, piece->node), holder);
    else
        xml_insert_before(isolate(scribe, piece->node), holder);
}

/* Strict spells a share with a per cent sign. */
static void set_marks(Context *ctx, XmlNode *look, unsigned old_marks, unsigned marks, bool is_strict) {
    static const char *const shifts[][2] = {{"30000", "30%"}, {"-25000", "-25%"}};
    unsigned changed = old_marks ^ marks;
    if (changed & MARK_BOLD)
        xml_set(ctx, look, "b", marks & MARK_BOLD ? "1" : NULL);
    if (changed & MARK_ITALIC)
        xml_set(ctx, look, "i", marks & MARK_ITALIC ? "1" : NULL);
    if (changed & MARK_STRUCK)
        xml_set(ctx, look, "strike", marks & MARK_STRUCK ? "sngStrike" : NULL);
    if (changed & (MARK_RAISED | MARK_LOWERED))
        xml_set(ctx, look, "baseline",
                marks & (MARK_RAISED | MARK_LOWERED) ? shifts[!(marks & MARK_RAISED)][is_strict] : NULL);
    if (marks & MARK_UNDERLINED)
        xml_set(ctx, look, "u", "sng");
    if (marks & MARK_HIGHLIGHTED && !xml_child(look, "a:highlight"))
        xml_place(look, xml_build(ctx, NULL, "<a:highlight><a:srgbClr val='FFFF00'/></a:highlight>"));
    if (marks & MARK_CODE)
        xml_set(ctx, xml_ensure(ctx, look, "a:latin"), "typeface", "Courier New");
}

static bool is_strict(const Passage *passage) {
    return passage->part && passage->part->package->strict;
}

static int add_text(Scribe *scribe, const Passage *passage, XmlNode *holder, const Piece *text, const Piece *model) {
    Context *ctx = scribe->ctx;
    const XmlNode *source = model ? model->look : xml_child(passage->node, "a:endParaRPr");
    XmlNode *look = source ? xml_copy(ctx, source) : xml_new(ctx, "a:rPr");
    NEED(look);
    xml_rename(look, "a:rPr");
    xml_set(ctx, look, "err", NULL);
    if (!text->is_linked)
        xml_remove_children(look, model && !model->is_linked ? "a:hlinkClick" : "a:hlinkClick a:hlinkMouseOver");
    if (symbol_font(xml_get(xml_child(look, "a:latin"), "typeface")))
        xml_remove_children(look, "a:latin");
    set_marks(ctx, look, model ? model->marks : 0, text->marks, is_strict(passage));
    if (language_needed(look, text->text))
        xml_set(ctx, look, "lang", language_needed(look, text->text));
    Slice rest = text->text, line;
    while (slice_split(&line, &rest, '\n')) {
        XmlNode *run = line.size ? xml_add(ctx, holder, "a:r") : NULL;
        xml_append(run, xml_copy(ctx, look));
        xml_set_text(ctx, xml_add(ctx, run, "a:t"), slice_copy(ctx, line));
        if (rest.data)
            xml_append(xml_add(ctx, holder, "a:br"), xml_copy(ctx, look));
    }
    return 0;
}

/* The look of the run or the equation nearest to a holder, or else of the paragraph's end. */
static const XmlNode *look_near(const XmlNode *holder) {
    const XmlNode *paragraph = xml_is(holder, "a:p") ? holder : xml_ancestor(holder, "a:p"), *look = NULL;
    bool is_past = false;
    EACH_CHILD (child, paragraph) {
        if (!(is_past && look) && xml_is_any(child, "a:r a14:m"))
            look = xml_find(child, "a:rPr");
        is_past |= child == holder;
    }
    return look ? look : xml_child(paragraph, "a:endParaRPr");
}

/* Only the size and the colour: bold and italics say what a letter stands for. */
static XmlNode *equation_properties(Context *ctx, const XmlNode *model, bool is_prose) {
    XmlNode *look = xml_new(ctx, "a:rPr");
    xml_set(ctx, look, "sz", xml_get(model, "sz"));
    EACH_CHILD (child, model)
        if (xml_is_any(child, "a:solidFill a:gradFill"))
            xml_append(look, xml_copy(ctx, child));
    if (!is_prose)
        xml_set(ctx, xml_add(ctx, look, "a:latin"), "typeface", "Cambria Math");
    return look;
}

/* An equation is built with Word's properties. Here its letters, bars and brackets each have DrawingML's. */
static void dress_equation(Context *ctx, XmlNode *equation, const XmlNode *model) {
    EACH_BELOW (node, equation, NULL) {
        if (xml_is(node, "m:r")) {
            xml_remove_children(node, "w:rPr a:rPr");
            xml_insert_before(xml_child(node, "m:t"), equation_properties(ctx, model, xml_find(node, "m:nor")));
        } else if (xml_is_any(node, "m:acc m:bar m:borderBox m:d m:eqArr m:f m:func m:groupChr m:limLow m:limUpp m:m "
                                    "m:nary m:rad m:sPre m:sSub m:sSubSup m:sSup")) {
            const char *name = text_format(ctx, "%sPr", node->name);
            XmlNode *properties = xml_child(node, name) ? xml_child(node, name) : xml_prepend(node, xml_new(ctx, name));
            xml_remove_children(properties, "m:ctrlPr");
            xml_append(xml_add(ctx, properties, "m:ctrlPr"), equation_properties(ctx, model, false));
        }
    }
}

/* An equation needs a shape that older readers see as a picture, so one can only be put where there is such a shape. */
static int add_equation(Scribe *scribe, XmlNode *holder, const Piece *object, const XmlNode *look) {
    if (object->role != PIECE_EQUATION || !object->node || !xml_ancestor(holder, "mc:AlternateContent"))
        return FAIL(scribe->ctx, QUIRE_REFUSED, "Write it as text, with a backslash before the first sign.",
                    "%.*s cannot be added to this shape", SLICE_ARGS(object->text));
    if (xml_ancestor(holder, "mc:Fallback"))
        return add_text(scribe, &(Passage){0}, holder, &(Piece){.text = object->text}, &(Piece){.look = look});
    dress_equation(scribe->ctx, xml_append(xml_add(scribe->ctx, holder, "a14:m"), xml_copy(scribe->ctx, object->node)),
                   look);
    return 0;
}

static int add_object(Scribe *scribe, XmlNode *holder, const Piece *object) {
    return add_equation(scribe, holder, object, look_near(holder));
}

static int wrap(Scribe *scribe, const Passage *passage, XmlNode *holder, const Piece *opening) {
    (void)passage;
    EACH_NAMED (run, holder, "a:r") {
        XmlNode *look = xml_ensure(scribe->ctx, run, "a:rPr"), *link;
        if (opening->origin)
            link = xml_copy(scribe->ctx, xml_child(opening->origin->look, "a:hlinkClick"));
        else if (scribe->make_link)
            TRY(scribe->make_link(&link, scribe->owner, opening->address));
        else
            return FAIL(scribe->ctx, QUIRE_REFUSED, "Leave the link out.", "a link cannot be added to this text");
        xml_remove_children(look, "a:hlinkClick");
        xml_place(look, link);
    }
    return 0;
}

static int carry(Scribe *scribe, XmlNode *holder, const Piece *first, const Piece *last) {
    (void)last;
    xml_append(holder, isolate(scribe, first->node));
    return 0;
}

static int restyle(Scribe *scribe, const Passage *passage, XmlNode *run, unsigned old_marks, unsigned marks) {
    set_marks(scribe->ctx, xml_ensure(scribe->ctx, run, "a:rPr"), old_marks, marks, is_strict(passage));
    return 0;
}

/* Alignment is by the side of the slide, not of the line, so text at its start has to change sides. */
static void set_direction(Scribe *scribe, XmlNode *paragraph, bool is_right_to_left) {
    XmlNode *properties = xml_child(paragraph, "a:pPr");
    properties = properties ? properties : xml_prepend(paragraph, xml_new(scribe->ctx, "a:pPr"));
    if (xml_get(properties, "rtl") && xml_boolean(properties, "rtl", false) == is_right_to_left)
        return;
    const char *side = xml_get(properties, "algn");
    if (!side && scribe->inherited_alignment)
        side = scribe->inherited_alignment(scribe->owner, paragraph);
    xml_set(scribe->ctx, properties, "rtl", is_right_to_left ? "1" : "0");
    if (text_equal(text_or(side, "l"), is_right_to_left ? "l" : "r"))
        xml_set(scribe->ctx, properties, "algn", is_right_to_left ? "r" : "l");
}

static void set_language(Scribe *scribe, const Passage *passage, const char *language) {
    EACH_CHILD (run, passage->node) {
        if (xml_is_any(run, "a:r a:br a:fld"))
            xml_set(scribe->ctx, xml_ensure(scribe->ctx, run, "a:rPr"), "lang", language);
        else if (xml_is(run, "a:endParaRPr"))
            xml_set(scribe->ctx, run, "lang", language);
    }
}

Scribe drawing_scribe(Context *ctx) {
    static const ScribeSteps steps = {can_type,
                                      isolate,
                                      place,
                                      add_text,
                                      add_object,
                                      wrap,
                                      carry,
                                      scribe_dissolve,
                                      scribe_remove,
                                      .restyle = restyle,
                                      .set_direction = set_direction,
                                      .set_language = set_language};
    return (Scribe){.steps = &steps, .ctx = ctx};
}

int drawing_add_passage(Scribe *scribe, XmlNode *paragraph, const Passage *passage, const XmlNode *look) {
    XmlNode *holder = paragraph;
    EACH (piece, &passage->pieces) {
        if (piece->kind == PIECE_OPEN) {
            holder = xml_add(scribe->ctx, paragraph, "holder");
        } else if (piece->kind == PIECE_CLOSE) {
            TRY(text_is_empty(piece->address) ? 0 : wrap(scribe, passage, holder, piece));
            xml_unwrap(holder);
            holder = paragraph;
        } else {
            TRY(piece_is_text(piece) ? add_text(scribe, passage, holder, piece, &(Piece){.look = look})
                                     : add_equation(scribe, holder, piece, look));
        }
    }
    Direction direction = text_direction(buffer_slice(&passage->text));
    if (direction == DIRECTION_RIGHT_TO_LEFT || (direction && xml_boolean(xml_child(paragraph, "a:pPr"), "rtl", false)))
        set_direction(scribe, paragraph, direction == DIRECTION_RIGHT_TO_LEFT);
    return 0;
}
