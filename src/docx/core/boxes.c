#include "docx/core/boxes.h"

#include "docx/core/address.h"

/* The mc:Choice elements that are read, and that have a text box in their fallback. */
static int list_choices(NodeList *out, Context *ctx, DocumentEditor *editor) {
    NodeList stories;
    *out = (NodeList){0};
    TRY(address_scope(&stories, editor, NULL));
    EACH (root, &stories) {
        EACH_BELOW (alternate, *root, "mc:AlternateContent") {
            XmlNode *choice = xml_chosen_branch(alternate);
            if (xml_is(choice, "mc:Choice") && !xml_ancestor(alternate, "mc:Fallback") &&
                xml_find(xml_child(alternate, "mc:Fallback"), "w:txbxContent"))
                TRY(LIST_ADD(ctx, out, choice));
        }
    }
    return 0;
}

static const char *key_of(Context *ctx, const XmlNode *choice) {
    return text_format(ctx, "%" PRIx64, xml_hash(choice));
}

int boxes_note(DocumentEditor *editor) {
    SCRATCH(scratch, editor->ctx);
    NodeList choices;
    TRY(list_choices(&choices, &scratch, editor));
    EACH (choice, &choices)
        TRY(map_put(editor->ctx, &editor->unchanged_boxes, key_of(editor->ctx, *choice), *choice));
    return 0;
}

/* The outermost ones with any block. A box that only continues another is empty, and only a fallback has it. */
static int list_boxes(NodeList *out, Context *ctx, const XmlNode *branch) {
    *out = (NodeList){0};
    EACH_BELOW (box, branch, "w:txbxContent")
        if (xml_child(box, NULL) && xml_ancestor(box, "w:txbxContent") == xml_ancestor(branch, "w:txbxContent"))
            TRY(LIST_ADD(ctx, out, box));
    return 0;
}

static const char *words_of(Context *ctx, const XmlNode *branch) {
    BUFFER(words, ctx);
    EACH_BELOW (node, branch, NULL)
        if (xml_is_any(node, "w:t w:delText w:instrText"))
            buffer_add(&words, xml_text(node));
    return buffer_keep(&words, ctx);
}

static int mirror(DocumentEditor *editor, const XmlNode *choice) {
    SCRATCH(scratch, editor->ctx);
    XmlNode *fallback = xml_child(choice->parent, "mc:Fallback");
    NodeList boxes, twins;
    TRY(list_boxes(&boxes, &scratch, choice));
    TRY(list_boxes(&twins, &scratch, fallback));
    if (!boxes.count)
        return 0;
    /* Boxes that cannot be paired must not keep other words, and a drawing needs no fallback. */
    if (boxes.count != twins.count) {
        if (text_equal(words_of(&scratch, choice), words_of(&scratch, fallback)))
            return 0;
        TRY(discard_uses(editor, fallback));
        xml_remove(fallback);
        return 0;
    }
    for (size_t index = 0; index < boxes.count; index++) {
        XmlNode *box = boxes.items[index], *twin = twins.items[index];
        if (xml_equal(box, twin))
            continue;
        TRY(discard_uses(editor, twin));
        xml_insert_before(twin, xml_copy(editor->ctx, box));
        xml_remove(twin);
    }
    return 0;
}

int boxes_mirror(DocumentEditor *editor) {
    SCRATCH(scratch, editor->ctx);
    NodeList choices;
    TRY(list_choices(&choices, &scratch, editor));
    /* Backwards, so that a box within a box is in step before it is copied. */
    for (size_t index = choices.count; index--;)
        if (!map_get(&editor->unchanged_boxes, key_of(&scratch, choices.items[index])))
            TRY(mirror(editor, choices.items[index]));
    return 0;
}
