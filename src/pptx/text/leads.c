/* What stands before a paragraph's words: its indent, and its bullet or number. */
#include "pptx/text/text.h"
#include "text/symbols.h"

static const XmlNode *bullet_in(const XmlNode *properties) {
    EACH_CHILD (child, properties)
        if (xml_is_any(child, "a:buNone a:buChar a:buAutoNum a:buBlip"))
            return child;
    return NULL;
}

static const XmlNode *bullet_of(Leads *leads, const XmlNode *paragraph) {
    const XmlNode **ancestry = leads->ancestry, *bullet = bullet_in(xml_child(paragraph, "a:pPr"));
    char name[] = "a:lvl1pPr";
    name[5] = (char)('1' + text_level(paragraph));
    if (!ancestry[0])
        shape_ancestry(ancestry, leads->shape, leads->lineage);
    for (size_t index = 0; index < COUNT(leads->ancestry) && !bullet; index++)
        bullet = bullet_in(xml_child(xml_at(ancestry[index], "p:txBody/a:lstStyle"), name));
    if (!bullet && text_in(shape_placeholder_type(leads->shape), "body obj"))
        bullet = bullet_in(xml_child(xml_at(leads->lineage.master, "p:txStyles/p:bodyStyle"), name));
    return xml_is(bullet, "a:buNone") ? NULL : bullet;
}

bool text_numbers_go_on(const XmlNode *before, const XmlNode *bullet) {
    return xml_is(before, "a:buAutoNum") && text_equal(xml_get(before, "type"), xml_get(bullet, "type")) &&
           xml_integer(before, "startAt", 1) == xml_integer(bullet, "startAt", 1);
}

int text_add_lead(Buffer *out, Leads *leads, const XmlNode *paragraph) {
    int level = text_level(paragraph);
    const XmlNode *bullet = bullet_of(leads, paragraph);
    int64_t *count = &leads->counts[level];
    if (!text_numbers_go_on(leads->bullets[level], bullet))
        *count = 0;
    *count += xml_is(bullet, "a:buAutoNum");
    leads->bullets[level] = bullet;
    memset(count + 1, 0, sizeof *count * (size_t)(TEXT_LEVELS - level - 1));
    leads->scheme = *count ? text_or(xml_get(bullet, "type"), "") : NULL;
    /* In a cell only an item shows its level, since spaces alone would come back as text. */
    if (bullet || !xml_is(leads->shape, "a:tc"))
        buffer_repeat(out, ' ', 2 * (size_t)level);
    if (*count)
        TRY(counter_add_scheme(out, &leads->counter, leads->scheme,
                               (xml_integer(bullet, "startAt", 1) & INT32_MAX) + *count - 1));
    else if (bullet)
        buffer_add(out, text_or(bullet_with_meaning(leads->counter.ctx,
                                                    xml_get(xml_child(bullet->parent, "a:buFont"), "typeface"),
                                                    xml_get(bullet, "char")),
                                "-"));
    buffer_add(out, bullet ? " " : "");
    return 0;
}
