/* Hashes and words by which blocks are lined up, and by which those that are the same are passed over. */
#include "base/unicode.h"
#include "docx/compare/engine.h"
#include "text/match.h"

static uint64_t hash_change(const XmlNode *change) {
    if (!change)
        return 0;
    return hash_bytes(slice_of(xml_get(change, "w:author")),
                      hash_bytes(slice_of(xml_get(change, "w:date")), hash_bytes(slice_of(change->name), 0)));
}

static uint64_t hash_format(const Side *side, const XmlNode *properties) {
    return properties ? look_hash(&side->looks, properties, SHOWS_ALL) + hash_change(format_record(properties)) : 0;
}

/* A document has few looks, over and over. */
static uint64_t hash_run_format(Side *side, const XmlNode *properties) {
    if (!properties)
        return 0;
    uint64_t spelling = xml_hash(properties);
    KnownLook *known = &side->known_looks[spelling % COUNT(side->known_looks)];
    if (known->spelling != spelling || !spelling)
        *known = (KnownLook){spelling, hash_format(side, properties)};
    return known->hash;
}

static uint64_t hash_marker(const Side *side, const XmlNode *marker) {
    const char *name = xml_get(marker, "w:name");
    if (xml_is_any(marker, "w:proofErr w:lastRenderedPageBreak w:bookmarkEnd") || text_equal(name, "_GoBack"))
        return 0;
    if (text_starts(marker->name, "w:comment"))
        name = map_get(&side->comment_keys, xml_get(marker, "w:id"));
    else if (side->import && map_get(&side->import->names, name))
        name = map_get(&side->import->names, name);
    return hash_bytes(slice_of(name), hash_bytes(slice_of(marker->name), 0));
}

static int outline_paragraph(Outline *out, Side *side, XmlNode *paragraph) {
    SCRATCH(scratch, side->ctx);
    BUFFER(words, side->ctx);
    BUFFER(shown, side->ctx);
    BitList bits = {0};
    const XmlNode *run = NULL, *properties = xml_child(paragraph, "w:pPr");
    uint64_t look = 0, previous = 0, objects = 0;
    size_t offset = 0;
    TRY(bits_read(&bits, &scratch, side, paragraph));
    for (const Bit *bit = bits.items; bit < bits.items + bits.count; bit += bit->kind == BIT_OPEN ? bit->inner : 1) {
        const char *type = bit->is_loose ? xml_get(bit->node, "w:fldCharType") : NULL;
        bool is_thing = bit->kind == BIT_OPEN || (bit->kind == BIT_OBJECT && (type || !xml_is(bit->node, "w:fldChar")));
        if (bit->run != run && bit->kind == BIT_TEXT)
            look = hash_run_format(side, xml_child(run = bit->run, "w:rPr"));
        uint64_t state = look + hash_change(bit->inserted) + hash_change(bit->deleted);
        if (bit->kind == BIT_MARKER)
            out->whole += hash_marker(side, bit->node) * (offset + 1);
        else if (state != previous || bit->kind != BIT_TEXT)
            out->whole = print_fold(out->whole, state + offset + bit->sort + bit->content);
        previous = bit->kind == BIT_MARKER ? previous : state;
        offset += bit->text.size;
        buffer_append(&shown, bit->deleted ? (Slice){0} : bit->text);
        if (bit->is_own) {
            out->whole = hash_bytes(bit->text, out->whole);
            continue;
        }
        buffer_append(&words, bit->text);
        objects = is_thing ? print_fold(objects, bit->sort + words.size) : objects;
        out->shape = type ? print_fold(out->shape, bit->sort) : out->shape;
        out->open_fields += text_equal(type, "begin") - text_equal(type, "end");
    }
    out->words = slice_keep(side->ctx, buffer_slice(&words));
    out->content = hash_bytes(out->words, objects);
    out->shown = hash_bytes(buffer_slice(&shown), 0);
    out->has_section = xml_child(properties, "w:sectPr");
    out->whole = print_fold(out->whole + out->content,
                            hash_format(side, properties) + 3 * hash_format(side, xml_child(properties, "w:rPr")));
    return context_check(side->ctx);
}

bool outline_is_own(const Side *side, const XmlNode *block, const Outline *outline) {
    if (!side->own.count)
        return false;
    if (xml_is_any(block, "w:p w:tr w:tc"))
        return node_map_get(&side->own, mark_of(block, INSERTED_MARKS)) &&
               (!xml_is(block, "w:p") || outline->content == hash_bytes((Slice){0}, 0));
    const char *name = xml_is(block, "w:tbl") ? "w:tr" : "w:p";
    EACH_BELOW (inner, block, name)
        if (!node_map_get(&side->own, mark_of(inner, INSERTED_MARKS)))
            return false;
    return xml_find(block, name);
}

static bool holds_blocks(const XmlNode *node) {
    return xml_is_any(node, "w:p w:tbl w:tr w:tc w:sdt w:sdtContent w:customXml");
}

static int outline_container(Outline *out, Side *side, XmlNode *node) {
    BUFFER(words, side->ctx);
    const Outline *inner;
    uint64_t own;
    out->shape = hash_bytes(slice_of(node->name), 0);
    if (xml_is_any(node, "w:sdt w:customXml"))
        TRY(wrapper_sort(&out->shape, side, node));
    else if (xml_is_any(node, "w:altChunk mc:AlternateContent"))
        TRY(object_hash(&out->shape, side, node));
    out->content = out->whole = out->shape;
    EACH_CHILD (child, node) {
        if (xml_is_any(child, "w:tblPr w:tblPrEx w:trPr w:tcPr")) {
            own = hash_format(side, child);
        } else if (holds_blocks(child) || xml_is_any(child, "w:altChunk mc:AlternateContent")) {
            TRY(outline_of(&inner, side, child));
            if (!outline_is_own(side, child, inner)) {
                buffer_append(&words, inner->words);
                buffer_put(&words, '\n');
                out->content = print_fold(out->content, inner->content);
            }
            out->shown = print_fold(out->shown, inner->shown);
            out->open_fields += inner->open_fields;
            out->has_section |= inner->has_section;
            own = inner->whole;
        } else if (xml_is(child, "w:tblGrid")) {
            own = xml_count(child, NULL);
        } else {
            own = xml_is_any(child, "w:sdtPr w:sdtEndPr") ? 0 : hash_marker(side, child);
        }
        out->whole = own ? print_fold(out->whole, own) : out->whole;
    }
    out->whole += hash_change(mark_of(node, INSERTED_MARKS)) + hash_change(mark_of(node, DELETED_MARKS));
    out->words = slice_keep(side->ctx, buffer_slice(&words));
    return 0;
}

int outline_of(const Outline **out, Side *side, XmlNode *node) {
    *out = node_map_get(&side->outlines, node);
    if (*out)
        return 0;
    Outline *outline = NEW(side->ctx, Outline);
    NEED(*out = outline);
    TRY(xml_is(node, "w:p") ? outline_paragraph(outline, side, node) : outline_container(outline, side, node));
    return node_map_put(side->ctx, &side->outlines, node, outline);
}

/* The next word in lower case, as a hash. Each ideograph is a word. */
static size_t take_word(uint64_t *hash, Slice *rest) {
    enum { FIRST_IDEOGRAPH = 0x2E80, FIRST_HANGUL = 0xAC00, TELLING = 4 };
    size_t length = 0;
    for (*hash = 0; rest->size;) {
        bool is_ascii = (uint8_t)*rest->data < 0x80;
        int32_t character = is_ascii ? to_lower(*rest->data) : utf8_next(rest);
        *rest = slice_from(*rest, is_ascii);
        if (is_ascii ? !is_letter((char)character) && !is_digit((char)character) : !character_is_of_word(character))
            break;
        *hash = (*hash + (uint32_t)character) * UINT64_C(0x9E3779B97F4A7C15);
        length += is_ascii && is_digit((char)character) ? TELLING : 1;
        if (character >= FIRST_IDEOGRAPH && character < FIRST_HANGUL)
            return TELLING;
    }
    return length;
}

/* Short words are in any two sentences, so they count only where there are few others. */
int print_add_telling(Print *print, Context *ctx, Slice text) {
    enum { SHORT_WORD = 3, SHORT_TEXT = 40, MOST_TOKENS = 600 };
    uint64_t hash;
    for (size_t shortest = text.size > SHORT_TEXT ? SHORT_WORD : 0; text.size && print->tokens.count < MOST_TOKENS;)
        if (take_word(&hash, &text) > shortest)
            TRY(LIST_ADD(ctx, &print->tokens, hash));
    print_sort(print);
    return 0;
}
