/* What makes two pictures, links, controls or fields the same, whatever ids their documents gave them. */
#include "docx/compare/engine.h"

/* They change on saving or copying, or say nothing that shows. */
#define UNSEEN_ELEMENTS                                                                                     \
    "w:txbxContent mc:Fallback a:extLst wp:effectExtent wp:cNvGraphicFramePr pic:nvPicPr w:lang w:noProof " \
    "w:bookmarkStart w:bookmarkEnd w:proofErr w:lastRenderedPageBreak w:id w:placeholder w:dataBinding "    \
    "w15:dataBinding v:shapetype o:lock c:lang w:sdtEndPr"
#define UNSEEN_ATTRIBUTES                                                                                   \
    "id name relativeHeight wp14:anchorId wp14:editId w14:anchorId w14:paraId w14:textId o:gfxdata o:spid " \
    "type ShapeID ObjectID xml:space mc:Ignorable w:history cstate o:title w:hint relId"

static int hash_part(uint64_t *out, Side *side, Part *part) {
    uint64_t *known = map_get(&side->part_hashes, part->name);
    *out = known ? *known : 0;
    if (known)
        return 0;
    /* It is 0 while its own is worked out, which ends any circle. */
    NEED(known = NEW(side->ctx, uint64_t));
    TRY(map_put(side->ctx, &side->part_hashes, part->name, known));
    SCRATCH(scratch, side->ctx);
    if (text_ends(part_content_type(part), "+xml") && !text_starts(part_content_type(part), "image/")) {
        Part *story = side->part;
        XmlNode *root;
        TRY(part_peek_xml(&root, &scratch, part));
        side->part = part;
        TRY(object_hash(known, side, root));
        side->part = story;
    } else {
        BUFFER(bytes, &scratch);
        TRY(part_read(&bytes, part));
        *known = hash_bytes(buffer_slice(&bytes), 0);
    }
    *out = *known;
    return 0;
}

static int hash_target(uint64_t *out, Side *side, const char *id) {
    Relationship *link;
    TRY(part_relationship(&link, side->part, id));
    *out = link && link->external ? hash_bytes(slice_of(link->target), 0) : 0;
    return link && link->part && link->part != side->document->package->main ? hash_part(out, side, link->part) : 0;
}

static bool is_unseen(const XmlNode *node, const XmlAttribute *item) {
    if (xml_names_equal(item->name, "type") && !text_starts(node->name, "v:"))
        return false;
    return text_in(item->name, UNSEEN_ATTRIBUTES) || text_starts(item->name, "xmlns") ||
           text_starts(item->name, "w:rsid") || (xml_is(node, "a:graphicData") && xml_names_equal(item->name, "uri"));
}

int object_hash(uint64_t *out, Side *side, const XmlNode *node) {
    *out = 0;
    if (!node)
        return 0;
    if (xml_is(node, "w:rPr")) {
        *out = xml_is(node->parent, "w:sdtPr") ? 0 : look_hash(&side->looks, node, SHOWS_ALL);
        return 0;
    }
    uint64_t hash = hash_bytes(slice_of(node->name), 0), own;
    for (const XmlAttribute *item = node->attributes; item; item = item->next) {
        own = hash_bytes(slice_of(item->value), 0);
        if (is_relationship_attribute(item))
            TRY(hash_target(&own, side, item->value));
        hash += is_unseen(node, item) ? 0 : hash_bytes(slice_of(item->name), own);
    }
    if (!xml_child(node, NULL))
        hash = hash_bytes(slice_of(xml_text(node)), hash);
    EACH_CHILD (child, node) {
        bool is_only_branch = xml_is(child, "mc:Fallback") && xml_chosen_branch(node) == child;
        own = 0;
        if (is_only_branch || !xml_is_any(child, UNSEEN_ELEMENTS))
            TRY(object_hash(&own, side, child));
        hash = own ? print_fold(hash, own) : hash;
    }
    *out = hash;
    return 0;
}

static Slice bookmark_name(const Side *side, Slice name) {
    const char *ours = side->import ? map_find(&side->import->names, name) : NULL;
    return ours ? slice_of(ours) : name;
}

static uint64_t link_sort(const Side *side, Slice address, Slice anchor, Slice tip) {
    return hash_bytes(bookmark_name(side, anchor), hash_bytes(address, hash_bytes(tip, 1)));
}

static Slice take_word(Slice *rest) {
    *rest = slice_trim(*rest);
    bool is_quoted = slice_starts(*rest, "\"");
    size_t end = is_quoted;
    while (end < rest->size && rest->data[end] != '"' && (is_quoted || !is_space(rest->data[end])))
        end++;
    Slice word = {rest->data + is_quoted, end - is_quoted};
    *rest = slice_from(*rest, MIN(end + is_quoted, rest->size));
    return word;
}

/* A link is the same as a field and as an element. */
uint64_t instruction_sort(const Side *side, Slice instruction) {
    Slice type = take_word(&instruction), address = {0}, anchor = {0}, tip = {0};
    bool is_link = slice_is_caseless(type, "HYPERLINK");
    uint64_t hash = 0;
    for (size_t at = 0; at < type.size; at++)
        hash = print_fold(hash, (uint8_t)to_upper(type.data[at]));
    while (slice_trim(instruction).size) {
        Slice word = take_word(&instruction), ahead = instruction;
        if (slice_is(word, "\\*") && slice_is_caseless(take_word(&ahead), "MERGEFORMAT"))
            instruction = ahead;
        else if (is_link && slice_is(word, "\\l"))
            anchor = take_word(&instruction);
        else if (is_link && slice_is(word, "\\o"))
            tip = take_word(&instruction);
        else if (is_link && slice_is(word, "\\t"))
            take_word(&instruction);
        else if (is_link && !slice_starts(word, "\\"))
            address = word;
        else
            hash = hash_bytes(bookmark_name(side, word), hash);
    }
    return is_link ? link_sort(side, address, anchor, tip) : hash;
}

int wrapper_sort(uint64_t *out, Side *side, const XmlNode *node) {
    Relationship *link;
    if (xml_is(node, "w:sdt")) {
        TRY(object_hash(out, side, xml_child(node, "w:sdtPr")));
        *out += 1;
    } else if (xml_is(node, "w:fldSimple")) {
        *out = instruction_sort(side, slice_of(text_or(xml_get(node, "w:instr"), "")));
    } else if (xml_is(node, "w:hyperlink")) {
        TRY(part_relationship(&link, side->part, xml_get(node, "r:id")));
        *out = link_sort(side, slice_of(link ? link->target : NULL), slice_of(xml_get(node, "w:anchor")),
                         slice_of(xml_get(node, "w:tooltip")));
    } else {
        *out = hash_bytes(slice_of(text_or(xml_get(node, "w:element"), xml_get(node, "w:val"))),
                          hash_bytes(slice_of(node->name), 0));
    }
    return 0;
}

int boxes_of(NodeList *out, Context *ctx, const XmlNode *object) {
    EACH_CHILD (child, object)
        TRY(xml_is(child, "w:txbxContent") ? LIST_ADD(ctx, out, child) : boxes_of(out, ctx, child));
    return 0;
}

int side_note(XmlNode **note, Part **part, Side *side, const XmlNode *reference) {
    const char *kind = xml_is(reference, "w:endnoteReference") ? "endnotes" : "footnotes";
    XmlNode *root;
    *note = NULL;
    TRY(part_related(part, side->document->package->main, kind));
    /* Only the body has notes. One that referred to itself would never end. */
    if (side->part != side->document->package->main)
        return 0;
    if (side->import)
        return import_find_note(note, part, side->import, reference);
    TRY(part_xml(&root, *part));
    /* New notes are added at the end. */
    for (XmlNode *each = root ? root->last : NULL; each; each = each->previous) {
        const char *key = text_format(side->ctx, "%s %s", kind, text_or(xml_get(each, "w:id"), ""));
        if (xml_is_element(each) && map_get(&side->notes, key))
            break;
        if (xml_is_element(each))
            TRY(map_put(side->ctx, &side->notes, key, each));
    }
    *note = map_get(&side->notes, text_format(side->ctx, "%s %s", kind, text_or(xml_get(reference, "w:id"), "")));
    return 0;
}
