/* Reading a paragraph of WordprocessingML as a passage. */
#include "base/unicode.h"
#include "text/buttons.h"
#include "text/math/equation.h"
#include "text/readers.h"
#include "text/symbols.h"

#include <stdlib.h>

/* A lesser shift, in half points, only lines text up with a picture or another font. */
enum { LEAST_SHIFT = 4, LONGEST_CHAIN = 16, DEEPEST_FIELD = 32, LONGEST_ALT = 300 };

/* What a run's properties come to, as far as reading goes. */
typedef struct Look {
    unsigned marks;
    bool is_struck_once, is_struck_twice, is_hidden;
    const SymbolFont *font;
} Look;

typedef struct WordReader {
    Passage *passage;
    unsigned options;
    Look inherited; /* From the paragraph's style. */
    const XmlNode *change;
    bool is_deleted;
    size_t links, simple_fields;
    size_t fields[DEEPEST_FIELD], field_count, field_floor; /* Those that are open; the first within a wrapper. */
    Buffer instruction;
    ButtonScan buttons;
} WordReader;

static int read_children(WordReader *reader, const XmlNode *parent);

static bool is_on(const XmlNode *toggle) {
    return !toggle->attributes || xml_boolean(toggle, "w:val", true);
}

static void set_mark(Look *look, unsigned mark, bool on) {
    look->marks = on ? look->marks | mark : look->marks & ~mark;
}

static void apply_properties(Look *look, const XmlNode *properties) {
    for (const XmlNode *node = properties ? properties->first : NULL; node; node = node->next) {
        if (xml_is(node, "w:b")) {
            set_mark(look, MARK_BOLD, is_on(node));
        } else if (xml_is(node, "w:i")) {
            set_mark(look, MARK_ITALIC, is_on(node));
        } else if (xml_is(node, "w:rFonts")) {
            const char *name = text_or(xml_get(node, "w:ascii"), xml_get(node, "w:hAnsi"));
            if (name || xml_get(node, "w:asciiTheme"))
                look->font = xml_get(node, "w:asciiTheme") ? NULL : symbol_font(name);
        } else if (xml_is(node, "w:strike")) {
            look->is_struck_once = is_on(node);
        } else if (xml_is(node, "w:dstrike")) {
            look->is_struck_twice = is_on(node);
        } else if (xml_is(node, "w:vanish")) {
            look->is_hidden = is_on(node);
        } else if (xml_is(node, "w:position")) {
            const char *value = text_or(xml_get(node, "w:val"), "");
            double shift = strtod(value, NULL) * (text_ends(value, "pt") ? 2 : 1);
            set_mark(look, MARK_RAISED, shift >= LEAST_SHIFT);
            set_mark(look, MARK_LOWERED, shift <= -LEAST_SHIFT);
        } else if (xml_is(node, "w:vertAlign")) {
            set_mark(look, MARK_RAISED, text_equal(xml_get(node, "w:val"), "superscript"));
            set_mark(look, MARK_LOWERED, text_equal(xml_get(node, "w:val"), "subscript"));
        }
    }
    set_mark(look, MARK_STRUCK, look->is_struck_once || look->is_struck_twice);
}

static void apply_style(Look *look, const Map *styles, const XmlNode *style, int depth) {
    if (!style || depth == LONGEST_CHAIN)
        return;
    apply_style(look, styles, map_get(styles, xml_get(xml_child(style, "w:basedOn"), "w:val")), depth + 1);
    apply_properties(look, xml_child(style, "w:rPr"));
}

/* A style's bold is what makes a heading a heading, so it is no mark. */
static Look paragraph_style_look(const Passage *passage) {
    Look look = {0};
    const XmlNode *paragraph = xml_is(passage->node, "w:p") ? passage->node : xml_ancestor(passage->node, "w:p");
    if (!passage->styles)
        return look;
    const XmlNode *style = map_get(passage->styles, xml_get(xml_at(paragraph, "w:pPr/w:pStyle"), "w:val"));
    apply_style(&look, passage->styles, style ? style : map_get(passage->styles, ""), 0);
    set_mark(&look, MARK_BOLD | MARK_ITALIC, false);
    return look;
}

static int add(WordReader *reader, Piece piece, bool counts) {
    piece.change = reader->change;
    piece.is_deleted = reader->is_deleted;
    piece.is_linked = reader->links;
    piece.is_computed = reader->simple_fields ||
                        (reader->field_count &&
                         reader->passage->pieces.items[reader->fields[reader->field_count - 1]].role == PIECE_FIELD);
    bool is_left_out = piece.is_hidden && reader->options & PASSAGE_VISIBLE;
    return passage_add(reader->passage, piece, counts && !reader->is_deleted && !is_left_out);
}

static int add_object(WordReader *reader, Piece piece, PieceRole role, const char *spelling) {
    piece.kind = PIECE_OBJECT;
    piece.role = role;
    piece.text = slice_of(spelling);
    return add(reader, piece, role == PIECE_EQUATION || role == PIECE_GRAPHIC || role == PIECE_BREAK);
}

static int add_close(WordReader *reader, size_t opening, XmlNode *node) {
    Passage *passage = reader->passage;
    Piece *open = &passage->pieces.items[opening];
    open->kind = PIECE_OPEN;
    open->partner = passage->pieces.count;
    return add(reader, (Piece){PIECE_CLOSE, open->role, .node = node, .address = open->address, .partner = opening},
               false);
}

static const char *fixed_character(const XmlNode *node) {
    if (xml_is(node, "w:tab") || xml_is(node, "w:ptab"))
        return "\t";
    if (xml_is(node, "w:cr") || (xml_is(node, "w:br") && !text_in(xml_get(node, "w:type"), "page column")))
        return "\n";
    return xml_is(node, "w:noBreakHyphen") ? "‑" : NULL;
}

static void add_symbol(Buffer *out, const XmlNode *node) {
    const char *code = xml_get(node, xml_is(node, "w:sym") ? "w:char" : "w16se:char");
    utf8_add(out, symbol_character(symbol_font(xml_get(node, "w:font")),
                                   (int32_t)(strtol(text_or(code, ""), NULL, 16) & 0x1FFFFF)));
}

/* What a part of a field shows whose number is counted (docx/field_numbers.h). NULL for any other node. */
static const char *shown_note(const XmlNode *node) {
    return xml_note(node) && !xml_is(node, "w:fldChar") ? xml_note(node) : NULL;
}

void word_add_run_child(Buffer *out, const XmlNode *child) {
    if (shown_note(child)) {
        buffer_add(out, shown_note(child));
    } else if (xml_is(child, "w:sym") || xml_is(child, "w16se:symEx")) {
        add_symbol(out, child);
    } else if (xml_is(child, "w:t")) {
        const SymbolFont *font = symbol_font(xml_get(xml_at(child->parent, "w:rPr/w:rFonts"), "w:ascii"));
        for (Slice rest = slice_of(font ? xml_text(child) : ""); rest.size;)
            utf8_add(out, symbol_character(font, utf8_next(&rest)));
        buffer_add(out, font ? "" : xml_text(child));
    } else {
        buffer_add(out, fixed_character(child));
    }
}

/* "![alt]" for each picture in a graphic, short of those in its text boxes. */
static void spell_pictures(Buffer *out, Context *ctx, const XmlNode *parent) {
    EACH_CHILD (node, parent) {
        if (xml_is(node, "pic:pic") || xml_is(node, "v:imagedata")) {
            const XmlNode *about = xml_find(xml_ancestor(node, "w:drawing"), "wp:docPr");
            const char *alt = text_or(xml_get(about, "descr"), text_or(xml_get(node->parent, "alt"), ""));
            buffer_add(out, "![");
            for (const char *at = *alt ? text_brief(ctx, alt, LONGEST_ALT) : "picture"; *at; at++)
                buffer_put(out, (char)(*at == '[' ? '(' : *at == ']' ? ')' : *at));
            buffer_put(out, ']');
        } else if (!xml_is(node, "w:txbxContent")) {
            spell_pictures(out, ctx, xml_is(node, "mc:AlternateContent") ? xml_chosen_branch(node) : node);
        }
    }
}

/* An alternative inside a run is one thing, whichever branch is read: an emoji or a graphic. */
static int read_whole(WordReader *reader, Piece piece) {
    Context *ctx = reader->passage->ctx;
    bool is_alternative = xml_is(piece.node, "mc:AlternateContent");
    const XmlNode *content = is_alternative ? xml_chosen_branch(piece.node) : piece.node;
    BUFFER(text, ctx);
    EACH_CHILD (child, is_alternative ? content : NULL)
        word_add_run_child(&text, child);
    if (!text.size) {
        spell_pictures(&text, ctx, content);
        return add_object(reader, piece, PIECE_GRAPHIC, buffer_keep(&text, ctx));
    }
    piece.text = slice_keep(ctx, buffer_slice(&text));
    return add(reader, piece, true);
}

/* Tells from a field's instruction what it is. */
static void classify_field(WordReader *reader, Piece *field, Slice instruction) {
    Slice word, address;
    instruction = slice_trim(instruction);
    if (slice_starts_caseless(instruction, "FORMTEXT"))
        field->role = PIECE_CONTROL;
    if (!slice_starts_caseless(instruction, "HYPERLINK"))
        return;
    field->role = PIECE_LINK;
    if (slice_split(&word, &instruction, '"') && slice_is_caseless(slice_trim(word), "HYPERLINK") &&
        slice_split(&address, &instruction, '"'))
        field->address = slice_copy(reader->passage->ctx, address);
}

/* Each mark is an object until its partner shows that the field is all within one wrapper of this paragraph. */
static int read_field_mark(WordReader *reader, Piece piece) {
    Passage *passage = reader->passage;
    const char *type = xml_get(piece.node, "w:fldCharType");
    Piece *open = reader->field_count > reader->field_floor
                      ? &passage->pieces.items[reader->fields[reader->field_count - 1]]
                      : NULL;
    buttons_pass(NULL, &reader->buttons, piece.node);
    if (open && text_equal(type, "separate")) {
        open->separator = piece.node;
        classify_field(reader, open, buffer_slice(&reader->instruction));
        reader->links += open->role == PIECE_LINK;
        return 0;
    }
    reader->instruction.size = 0;
    if (open && text_equal(type, "end")) {
        reader->links -= open->role == PIECE_LINK;
        return add_close(reader, reader->fields[--reader->field_count], piece.node);
    }
    TRY(add_object(reader, piece, PIECE_FIELD, ""));
    if (text_equal(type, "begin") && reader->field_count < DEEPEST_FIELD)
        reader->fields[reader->field_count++] = passage->pieces.count - 1;
    const XmlNode *box = xml_at(piece.node, "w:ffData/w:checkBox"),
                  *state = xml_child(box, xml_child(box, "w:checked") ? "w:checked" : "w:default");
    return box ? add_object(reader, piece, PIECE_CHECK_BOX, state && is_on(state) ? "☒" : "☐") : 0;
}

/* Fields that are still open when their wrapper or their paragraph ends stay objects. */
static void abandon_fields(WordReader *reader) {
    for (; reader->field_count > reader->field_floor; reader->field_count--) {
        Piece *open = &reader->passage->pieces.items[reader->fields[reader->field_count - 1]];
        reader->links -= open->role == PIECE_LINK;
        open->role = PIECE_FIELD;
    }
}

static int read_wrapper(WordReader *reader, Piece piece, const XmlNode *content) {
    size_t opening = reader->passage->pieces.count, floor = reader->field_floor;
    TRY(add(reader, piece, false));
    reader->field_floor = reader->field_count;
    reader->links += piece.role == PIECE_LINK;
    reader->simple_fields += piece.role == PIECE_FIELD;
    TRY(read_children(reader, content));
    reader->simple_fields -= piece.role == PIECE_FIELD;
    abandon_fields(reader);
    reader->links -= piece.role == PIECE_LINK;
    reader->field_floor = floor;
    return add_close(reader, opening, piece.node);
}

static int read_reference(WordReader *reader, Piece piece) {
    Context *ctx = reader->passage->ctx;
    const char *id = text_or(xml_get(piece.node, "w:id"), "");
    if (xml_is(piece.node, "w:commentReference"))
        return add_object(reader, piece, PIECE_COMMENT, text_format(ctx, "{>>c%s<<}", id));
    return add_object(reader, piece, PIECE_NOTE,
                      text_format(ctx, "[^%s%s]", xml_is(piece.node, "w:endnoteReference") ? "e" : "", id));
}

static int read_instruction(WordReader *reader, Piece piece) {
    BUFFER(shown, reader->passage->ctx);
    buffer_add(&reader->instruction, xml_text(piece.node));
    buttons_pass(&shown, &reader->buttons, piece.node);
    if (!shown.size)
        return 0;
    piece.text = slice_keep(reader->passage->ctx, buffer_slice(&shown));
    return add(reader, piece, true);
}

static int read_run_child(WordReader *reader, Piece piece) {
    Context *ctx = reader->passage->ctx;
    XmlNode *node = piece.node;
    piece.kind = PIECE_CHARACTER;
    piece.text = slice_of(fixed_character(node));
    if (piece.text.size)
        return add(reader, piece, true);
    if (xml_is(node, "w:fldChar"))
        return reader->is_deleted ? 0 : read_field_mark(reader, piece);
    if (xml_is(node, "w:instrText"))
        return reader->is_deleted ? 0 : read_instruction(reader, piece);
    if (xml_is(node, "w:sym")) {
        BUFFER(text, ctx);
        add_symbol(&text, node);
        piece.text = slice_keep(ctx, buffer_slice(&text));
        piece.is_symbol = true;
        return add(reader, piece, true);
    }
    if (xml_is_any(node, "w:footnoteReference w:endnoteReference w:commentReference"))
        return read_reference(reader, piece);
    if (xml_is_any(node, "w:drawing w:pict w:object mc:AlternateContent"))
        return read_whole(reader, piece);
    if (xml_is(node, "w:br"))
        return add_object(reader, piece, PIECE_BREAK, "");
    if (xml_is(node, "w:softHyphen"))
        return add_object(reader, piece, PIECE_HYPHEN, "");
    if (xml_is(node, "w:ruby"))
        return read_wrapper(reader, (Piece){PIECE_OPEN, PIECE_CONTROL, .node = node}, xml_child(node, "w:rubyBase"));
    return read_children(reader, node);
}

static int read_run(WordReader *reader, const XmlNode *run) {
    Passage *passage = reader->passage;
    const XmlNode *properties = xml_child(run, "w:rPr");
    Look look = reader->inherited;
    if (properties) {
        const XmlNode *style = passage->styles ? xml_child(properties, "w:rStyle") : NULL;
        if (style)
            apply_style(&look, passage->styles, map_get(passage->styles, xml_get(style, "w:val")), 0);
        apply_properties(&look, properties);
    }
    for (XmlNode *node = run->first; node; node = node->next) {
        if (node == properties || !xml_is_element(node))
            continue;
        Piece piece = {.node = node, .look = properties, .marks = look.marks, .is_hidden = look.is_hidden};
        if (shown_note(node)) {
            piece.kind = PIECE_CHARACTER;
            piece.text = slice_of(shown_note(node));
            if (piece.text.size)
                TRY(add(reader, piece, true));
            continue;
        }
        if (!xml_is(node, "w:t") && !(xml_is(node, "w:delText") && reader->change)) {
            TRY(read_run_child(reader, piece));
            continue;
        }
        Slice stored = slice_of(xml_text(node));
        piece.text = look.font ? symbols_shown(passage->ctx, look.font, stored, false) : stored;
        piece.is_symbol = look.font;
        TRY(add(reader, piece, true));
    }
    return 0;
}

static int read_change(WordReader *reader, const XmlNode *node, bool deletes) {
    const XmlNode *outer = reader->change;
    bool was_deleted = reader->is_deleted;
    if (!was_deleted)
        reader->change = node;
    reader->is_deleted |= deletes != ((reader->options & PASSAGE_REJECTED) != 0);
    TRY(read_children(reader, node));
    reader->change = outer;
    reader->is_deleted = was_deleted;
    return 0;
}

static int read_link(WordReader *reader, XmlNode *node) {
    Passage *passage = reader->passage;
    Piece piece = {PIECE_OPEN, PIECE_LINK, .node = node};
    Relationship *link = NULL;
    const char *anchor = xml_get(node, "w:anchor");
    if (passage->part)
        TRY(part_relationship(&link, passage->part, xml_get(node, "r:id")));
    if (link)
        piece.address = anchor ? text_format(passage->ctx, "%s#%s", link->target, anchor) : link->target;
    return read_wrapper(reader, piece, node);
}

static bool is_hidden_equation(const WordReader *reader, const XmlNode *equation) {
    EACH_BELOW (text, equation, "m:t") {
        Look look = reader->inherited;
        apply_properties(&look, xml_child(text->parent, "w:rPr"));
        if (!look.is_hidden)
            return false;
    }
    return xml_find(equation, "m:t");
}

static int read_element(WordReader *reader, XmlNode *node) {
    Piece piece = {PIECE_OPEN, PIECE_CONTROL, .node = node};
    if (xml_is(node, "w:ins") || xml_is(node, "w:moveTo"))
        return read_change(reader, node, false);
    if (xml_is(node, "w:del") || xml_is(node, "w:moveFrom"))
        return read_change(reader, node, true);
    if (xml_is(node, "w:hyperlink"))
        return read_link(reader, node);
    if (xml_is_any(node, "w:bookmarkStart w:bookmarkEnd w:commentRangeStart w:commentRangeEnd w:permStart w:permEnd"))
        return add_object(reader, piece, PIECE_ANCHOR, "");
    if (xml_is(node, "m:oMath") || xml_is(node, "m:oMathPara")) {
        piece.is_hidden = is_hidden_equation(reader, node);
        return add_object(reader, piece, PIECE_EQUATION, equation_markdown(reader->passage->ctx, node));
    }
    if (xml_is(node, "w:sdt"))
        return read_wrapper(reader, piece, xml_child(node, "w:sdtContent"));
    if (xml_is(node, "w:fldSimple")) {
        piece.role = PIECE_FIELD;
        classify_field(reader, &piece, slice_of(xml_get(node, "w:instr")));
        return read_wrapper(reader, piece, node);
    }
    if (xml_is(node, "mc:AlternateContent"))
        return read_children(reader, reader->options & PASSAGE_FALLBACK ? xml_child(node, "mc:Fallback")
                                                                        : xml_chosen_branch(node));
    return xml_is_any(node, "w:rPr w:sdtPr w:sdtEndPr") ? 0 : read_children(reader, node);
}

static int read_children(WordReader *reader, const XmlNode *parent) {
    for (XmlNode *node = parent ? parent->first : NULL; node; node = node->next) {
        if (xml_is(node, "w:r"))
            TRY(read_run(reader, node));
        else if (node->first || (xml_is_element(node) && !xml_is(node, "w:proofErr")))
            TRY(xml_is(node, "w:pPr") ? 0 : read_element(reader, node));
    }
    return 0;
}

int word_read(Passage *passage, unsigned options) {
    WordReader reader = {.passage = passage,
                         .options = options,
                         .inherited = paragraph_style_look(passage),
                         .instruction.call = passage->ctx->call};
    int status = read_children(&reader, passage->node);
    if (!status)
        abandon_fields(&reader);
    buffer_release(&reader.instruction);
    return status;
}
