/* Reading a paragraph of DrawingML as a passage: on a slide, in a chart, in SmartArt or in a sheet's text box. */
#include "text/math/equation.h"
#include "text/readers.h"
#include "text/symbols.h"

#include <stdlib.h>

typedef struct DrawingReader {
    Passage *passage;
    unsigned options;
    const XmlNode *link; /* The a:hlinkClick of the runs so far. */
    size_t opening;
} DrawingReader;

static unsigned marks_of(const XmlNode *look) {
    unsigned marks = 0;
    for (const XmlAttribute *item = look ? look->attributes : NULL; item; item = item->next) {
        if (xml_names_equal(item->name, "b") && xml_boolean(look, "b", false))
            marks |= MARK_BOLD;
        else if (xml_names_equal(item->name, "i") && xml_boolean(look, "i", false))
            marks |= MARK_ITALIC;
        else if (xml_names_equal(item->name, "strike") && !text_equal(item->value, "noStrike"))
            marks |= MARK_STRUCK;
        else if (xml_names_equal(item->name, "baseline") && strtod(item->value, NULL) != 0)
            marks |= *item->value == '-' ? MARK_LOWERED : MARK_RAISED;
    }
    return marks;
}

static int slide_address(const char **out, Context *ctx, const Part *slide) {
    Part *main = slide->package->main, *listed;
    XmlNode *root;
    size_t number = 0;
    TRY(part_xml(&root, main));
    EACH_NAMED (entry, xml_child(root, "p:sldIdLst"), "p:sldId") {
        number++;
        TRY(part_target(&listed, main, xml_get(entry, "r:id")));
        if (listed == slide) {
            NEED(*out = text_format(ctx, "#%zu", number));
            break;
        }
    }
    return 0;
}

int drawing_link_address(const char **out, Context *ctx, Part *part, const XmlNode *click) {
    Relationship *link;
    bool is_jump = text_equal(xml_get(click, "action"), "ppaction://hlinksldjump");
    *out = NULL;
    TRY(part_relationship(&link, part, xml_get(click, "r:id")));
    if (link && link->external)
        *out = link->target;
    else if (is_jump && link && link->part)
        return slide_address(out, ctx, link->part);
    else if (is_jump && xml_get(click, PENDING_SLIDE))
        *out = text_format(ctx, "#%s", xml_get(click, PENDING_SLIDE));
    return 0;
}

/* A link is a property of runs here. Neighbours that have the same one are one link. */
static int follow_link(DrawingReader *reader, const XmlNode *link, XmlNode *run) {
    Passage *passage = reader->passage;
    if (link && reader->link ? xml_equal(link, reader->link) : link == reader->link)
        return 0;
    if (reader->link) {
        Piece *open = &passage->pieces.items[reader->opening];
        XmlNode *last = passage->pieces.items[passage->pieces.count - 1].node;
        open->partner = passage->pieces.count;
        TRY(passage_add(
            passage,
            (Piece){PIECE_CLOSE, PIECE_LINK, .node = last, .address = open->address, .partner = reader->opening},
            false));
    }
    const char *address = NULL;
    reader->link = link;
    reader->opening = passage->pieces.count;
    if (!link)
        return 0;
    if (passage->part)
        TRY(drawing_link_address(&address, passage->ctx, passage->part, link));
    return passage_add(passage, (Piece){PIECE_OPEN, PIECE_LINK, .node = run, .look = link->parent, .address = address},
                       false);
}

static int read_run(DrawingReader *reader, XmlNode *run) {
    Passage *passage = reader->passage;
    const XmlNode *look = xml_child(run, "a:rPr");
    XmlNode *text = xml_child(run, "a:t");
    if (!text && xml_is(run, "a:r"))
        return 0;
    TRY(follow_link(reader, xml_child(look, "a:hlinkClick"), run));
    Piece piece = {PIECE_CHARACTER,
                   .text = slice_of(xml_text(text)),
                   .marks = marks_of(look),
                   .is_linked = reader->link,
                   .node = run,
                   .look = look};
    if (xml_is(run, "a:br")) {
        piece.text = slice_of("\n");
    } else if (xml_is(run, "a:fld")) {
        piece.role = PIECE_FIELD;
    } else {
        /* a:sym is the font of the private-use characters alone. */
        const SymbolFont *latin = symbol_font(xml_get(xml_child(look, "a:latin"), "typeface")),
                         *font = latin ? latin : symbol_font(xml_get(xml_child(look, "a:sym"), "typeface"));
        Slice stored = piece.text;
        piece.kind = PIECE_TEXT;
        piece.node = text;
        piece.text = font ? symbols_shown(passage->ctx, font, stored, !latin) : stored;
        piece.is_symbol = latin || piece.text.data != stored.data;
    }
    return passage_add(passage, piece, true);
}

static int read_children(DrawingReader *reader, const XmlNode *parent) {
    Passage *passage = reader->passage;
    EACH_CHILD (node, parent) {
        if (xml_is(node, "a:r") || xml_is(node, "a:br") || xml_is(node, "a:fld")) {
            TRY(read_run(reader, node));
        } else if (xml_is(node, "mc:AlternateContent")) {
            TRY(read_children(reader, reader->options & PASSAGE_FALLBACK ? xml_child(node, "mc:Fallback")
                                                                         : xml_chosen_branch(node)));
        } else if (xml_is(node, "a14:m")) {
            const XmlNode *equation = xml_child(node, NULL);
            TRY(follow_link(reader, NULL, node));
            TRY(passage_add(passage,
                            (Piece){PIECE_OBJECT, PIECE_EQUATION, .node = node,
                                    .text = slice_of(equation_markdown(
                                        passage->ctx, xml_is_any(equation, "m:oMath m:oMathPara") ? equation : node))},
                            true));
        }
    }
    return 0;
}

int drawing_read(Passage *passage, unsigned options) {
    DrawingReader reader = {.passage = passage, .options = options};
    TRY(read_children(&reader, passage->node));
    return follow_link(&reader, NULL, NULL);
}
