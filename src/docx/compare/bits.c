/* Reading a paragraph as bits. */
#include "docx/compare/engine.h"

#define WRAPPERS "w:hyperlink w:sdt w:fldSimple w:smartTag w:customXml w:dir w:bdo"
#define OF_WRAPPERS "w:pPr w:sdtPr w:sdtEndPr w:smartTagPr w:customXmlPr w:fldData"

typedef struct Reader {
    Context *ctx;
    Side *side;
    BitList *out;
} Reader;

/* Where a field's marks are among the bits. */
typedef struct OpenField {
    size_t begin, separate;
} OpenField;

XmlNode *mark_of(const XmlNode *owner, const char *names) {
    const XmlNode *properties = xml_child(owner, NULL);
    if (xml_is(properties, "w:tblPrEx"))
        properties = xml_next(properties, NULL);
    if (xml_is(properties, "w:pPr"))
        properties = xml_child(properties, "w:rPr");
    else if (!xml_is(properties, "w:trPr") && !xml_is(properties, "w:tcPr"))
        return NULL;
    EACH_CHILD (mark, properties)
        if (xml_is_any(mark, names))
            return mark;
    return NULL;
}

static bool is_marker(const XmlNode *node) {
    return text_ends(node->name, "Start") || text_ends(node->name, "End") ||
           xml_is_any(node, "w:proofErr w:commentReference w:lastRenderedPageBreak");
}

static bool is_character(const XmlNode *node) {
    if (xml_is(node, "w:br"))
        return !node->attributes || (!node->attributes->next && text_equal(node->attributes->value, "textWrapping"));
    return xml_is(node, "w:tab") || xml_is(node, "w:cr");
}

static int add_bit(Reader *reader, Bit bit, XmlNode *node) {
    bit.node = node;
    bit.length = 1;
    if (xml_is(node, "w:t") || xml_is(node, "w:delText")) {
        bit.text = slice_of(xml_text(node));
        return bit.text.size ? LIST_ADD(reader->ctx, reader->out, bit) : 0;
    }
    if (is_character(node))
        bit.text = slice_of(xml_is(node, "w:tab") ? "\t" : "\n");
    else
        bit.kind = is_marker(node) ? BIT_MARKER : BIT_OBJECT;
    return LIST_ADD(reader->ctx, reader->out, bit);
}

static int read_children(Reader *reader, const XmlNode *parent, Bit around);

static int read_wrapper(Reader *reader, XmlNode *node, Bit around) {
    size_t open = reader->out->count;
    around.node = node;
    around.length = 1;
    Bit ends = around;
    ends.kind = BIT_OPEN;
    TRY(LIST_ADD(reader->ctx, reader->out, ends));
    TRY(read_children(reader, xml_is(node, "w:sdt") ? xml_child(node, "w:sdtContent") : node, around));
    ends.kind = BIT_CLOSE;
    TRY(LIST_ADD(reader->ctx, reader->out, ends));
    Bit *bit = &reader->out->items[open];
    bit->length = (uint32_t)(reader->out->count - open);
    bit->inner = 1;
    bit->inner_end = bit->length - 1;
    /* One that holds only what its side inserted was inserted with that. */
    bool has_own = false, has_other = false, is_tracked = bit->inner_end > 1;
    for (const Bit *inner = bit + 1; inner < bit + bit->inner_end; inner++) {
        bool is_content = inner->kind == BIT_TEXT || inner->kind == BIT_OBJECT;
        has_own |= inner->is_own;
        has_other |= !inner->is_own && is_content;
        is_tracked &= !is_content || inner->inserted;
    }
    bit->is_own |= has_own && !has_other;
    bit->holds_insertion = bit[bit->inner_end].holds_insertion = is_tracked;
    return 0;
}

static int read_children(Reader *reader, const XmlNode *parent, Bit around) {
    EACH_CHILD (node, parent) {
        Bit inner = around;
        if (xml_is(node, "w:r")) {
            inner.run = node;
            EACH_CHILD (child, node)
                if (!xml_is(child, "w:rPr"))
                    TRY(add_bit(reader, inner, child));
        } else if (xml_is(node, "w:ins") || xml_is(node, "w:moveTo")) {
            inner.inserted = node;
            inner.is_own = reader->side && node_map_get(&reader->side->own, node);
            TRY(read_children(reader, node, inner));
        } else if (xml_is(node, "w:del") || xml_is(node, "w:moveFrom")) {
            inner.deleted = node;
            TRY(read_children(reader, node, inner));
        } else if (xml_is_any(node, WRAPPERS)) {
            TRY(read_wrapper(reader, node, around));
        } else if (!xml_is_any(node, OF_WRAPPERS)) {
            TRY(add_bit(reader, inner, node));
        }
    }
    return 0;
}

/* Whether a side has made a field of words that were there, as by a tracked link. Those are compared as plain words. */
static bool is_put_around(const Bit *begin, const Bit *end) {
    for (const Bit *bit = begin; begin->is_own && bit < end; bit++)
        if (!bit->is_own && bit->kind != BIT_MARKER)
            return true;
    return false;
}

/* A field that begins and ends among the same siblings is one thing with a content. Of any other, the beginning with
 * its instruction is one thing, and the end another. */
static int group_fields(Context *ctx, Bit *bits, size_t count) {
    LIST(OpenField) open = {0};
    for (size_t index = 0; index < count;) {
        Bit *bit = &bits[index];
        const char *type = xml_is(bit->node, "w:fldChar") ? xml_get(bit->node, "w:fldCharType") : NULL;
        OpenField *field = open.count ? &open.items[open.count - 1] : NULL;
        if (bit->kind == BIT_OPEN)
            TRY(group_fields(ctx, bit + 1, bit->length - 2));
        if (text_equal(type, "begin")) {
            TRY(LIST_ADD(ctx, &open, (OpenField){index, 0}));
        } else if (field && text_equal(type, "separate")) {
            field->separate = index;
        } else if (field && text_equal(type, "end") && is_put_around(&bits[field->begin], bit)) {
            open.count--;
        } else if (field && text_equal(type, "end")) {
            Bit *begin = &bits[field->begin];
            begin->kind = BIT_OPEN;
            begin->inner = (uint32_t)((field->separate ? field->separate + 1 : index) - field->begin);
            begin->inner_end = (uint32_t)(index - field->begin);
            begin->length = begin->inner_end + 1;
            open.count--;
        } else if (type) {
            bit->is_loose = true;
        }
        index += bit->length;
    }
    EACH (field, &open) {
        Bit *begin = &bits[field->begin];
        begin->is_loose = true;
        if (field->separate) {
            begin->kind = BIT_OPEN;
            begin->inner = begin->inner_end = begin->length = (uint32_t)(field->separate + 1 - field->begin);
        }
    }
    return 0;
}

static int weigh_field(Reader *reader, Bit *begin) {
    BUFFER(instruction, reader->ctx);
    uint64_t form;
    for (const Bit *bit = begin + 1; bit < begin + begin->inner; bit++)
        if (xml_is_any(bit->node, "w:instrText w:delInstrText") && (!bit->deleted || begin->deleted))
            buffer_add(&instruction, xml_text(bit->node));
    TRY(object_hash(&form, reader->side, xml_child(begin->node, "w:ffData")));
    bool is_bare = !xml_is(begin[begin->inner - 1].node, "w:fldChar") || begin->inner == 1;
    begin->sort = instruction_sort(reader->side, buffer_slice(&instruction)) + form + (is_bare ? 1U : 0U) +
                  (begin->is_loose ? 2U : 0U);
    return 0;
}

static int weigh_object(Reader *reader, Bit *bit) {
    Side *side = reader->side;
    NodeList inner = {0};
    Part *own_part = side->part;
    XmlNode *note = NULL;
    const Outline *outline;
    if (xml_is_any(bit->node, "w:footnoteReference w:endnoteReference")) {
        Part *part;
        TRY(side_note(&note, &part, side, bit->node));
        bit->sort = hash_bytes(slice_of(bit->node->name), xml_boolean(bit->node, "w:customMarkFollows", false)) + !note;
        if (note) {
            side->part = part;
            TRY(LIST_ADD(reader->ctx, &inner, note));
        }
    } else {
        TRY(object_hash(&bit->sort, side, bit->node));
        TRY(boxes_of(&inner, reader->ctx, bit->node));
    }
    EACH (container, &inner) {
        TRY(outline_of(&outline, side, *container));
        bit->content = print_fold(bit->content, outline->whole);
    }
    side->part = own_part;
    return 0;
}

/* The last first, so that what a bit holds is weighed before it. */
static int weigh(Reader *reader, size_t first) {
    for (size_t index = reader->out->count; index-- > first;) {
        Bit *bit = &reader->out->items[index];
        if (bit->kind == BIT_OBJECT)
            TRY(weigh_object(reader, bit));
        if (bit->kind != BIT_OPEN)
            continue;
        TRY(bit->run ? weigh_field(reader, bit) : wrapper_sort(&bit->sort, reader->side, bit->node));
        BUFFER(text, reader->ctx);
        for (const Bit *inner = bit + bit->inner; inner < bit + bit->inner_end; inner += inner->length) {
            buffer_append(&text, inner->is_own ? (Slice){0} : inner->text);
            bit->content += inner->is_own ? 0 : inner->sort + inner->content;
        }
        bit->content += hash_bytes(buffer_slice(&text), 0);
    }
    return 0;
}

int bits_read(BitList *out, Context *scratch, Side *side, XmlNode *paragraph) {
    Reader reader = {scratch, side, out};
    size_t first = out->count;
    TRY(read_children(&reader, paragraph, (Bit){0}));
    if (out->count > first)
        TRY(group_fields(scratch, out->items + first, out->count - first));
    if (side)
        TRY(weigh(&reader, first));
    XmlNode *inserted = mark_of(paragraph, INSERTED_MARKS);
    return LIST_ADD(scratch, out,
                    (Bit){.kind = BIT_MARK,
                          .node = paragraph,
                          .inserted = inserted,
                          .deleted = mark_of(paragraph, DELETED_MARKS),
                          .length = 1,
                          .sort = 1,
                          .is_own = side && inserted && node_map_get(&side->own, inserted)});
}
