/* A slide's ActiveX controls, which stand outside its tree of shapes. */
#include "pptx/read/read.h"

#include <strings.h>

/* Those of Microsoft Forms, by the start of their class id. */
static const char *kind_of(const XmlNode *settings) {
    static const struct {
        const char *id, *kind;
    } kinds[] = {{"{8BD21D10-", "text box"},   {"{8BD21D20-", "list box"},      {"{8BD21D30-", "combo box"},
                 {"{8BD21D40-", "check box"},  {"{8BD21D50-", "option button"}, {"{8BD21D60-", "toggle button"},
                 {"{D7053240-", "button"},     {"{978C9E23-", "label"},         {"{79176FB0-", "spin button"},
                 {"{DFD181E0-", "scroll bar"}, {"{4C599241-", "image"}};
    const char *id = text_or(xml_get(settings, "ax:classid"), "");
    for (size_t index = 0; index < COUNT(kinds); index++)
        if (strncasecmp(id, kinds[index].id, strlen(kinds[index].id)) == 0)
            return kinds[index].kind;
    return NULL;
}

int controls_describe(Json *slide, const SlideReader *reader, const XmlNode *root) {
    Context *ctx = reader->ctx;
    EACH_CHILD (entry, xml_at(root, "p:cSld/p:controls")) {
        /* Of a control that is stored twice, only the second form has a picture, and so a place. */
        const XmlNode *control = xml_is(entry, "p:control") ? entry : xml_find(entry, "p:control"),
                      *picture = xml_find(entry, "p:pic");
        const char *alt = xml_get(shape_identity(picture), "descr");
        Part *part;
        XmlNode *settings;
        Box box;
        if (!control)
            continue;
        TRY(part_target(&part, reader->part, xml_get(control, "r:id")));
        TRY(part_peek_xml(&settings, ctx, part && text_ends(part->name, ".xml") ? part : NULL));
        Json *out = json_add_object(ctx, json_array_at(ctx, slide, "controls"), NULL);
        json_add_string(ctx, out, "name", text_or(xml_get(control, "name"), ""));
        json_add_string(ctx, out, "kind", kind_of(settings));
        json_add_string(ctx, out, "alt", text_is_empty(alt) ? NULL : alt);
        if (picture && shape_box(&box, picture, reader->lineage))
            box_describe(out, ctx, box);
    }
    return 0;
}
