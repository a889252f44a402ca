/* Text as a caller gives it, and writing it into a shape so that the shape keeps its look. */
#include "base/number.h"
#include "pptx/edit/content.h"

#include <math.h>

const char text_paragraph_order[] =
    "a:lnSpc a:spcBef a:spcAft a:buClrTx a:buClr a:buSzTx a:buSzPct a:buSzPts a:buFontTx a:buFont a:buNone a:buAutoNum "
    "a:buChar a:buBlip a:tabLst a:defRPr a:extLst";

int paragraphs_from_lines(Paragraphs *out, Context *ctx, const char *text, const Json *look, bool is_literal) {
    Slice rest = slice_of(text), line;
    while (slice_split(&line, &rest, '\n')) {
        line.size -= line.size && line.data[line.size - 1] == '\r';
        TRY(LIST_ADD(ctx, out, (Paragraph){.text = slice_copy(ctx, line), .look = look, .is_literal = is_literal}));
    }
    return 0;
}

/* Takes "  - " or "1. " from the front, as the markdown view shows them. */
static void read_marker(Paragraph *paragraph) {
    size_t indent = strspn(paragraph->text, " "), digits = strspn(paragraph->text + indent, "0123456789");
    const char *marker = paragraph->text + indent;
    if (text_starts(marker, "- ") || text_starts(marker, "* ")) {
        paragraph->bullet = BULLET_DOT;
    } else if (digits && digits <= 2 && *marker != '0' && text_starts(marker + digits, ". ")) {
        paragraph->bullet = BULLET_NUMBER;
        integer_parse(&paragraph->number, (Slice){marker, digits});
    } else {
        return;
    }
    paragraph->level += (int)MIN(indent / 2, TEXT_LEVELS);
    paragraph->text = marker + digits + 2;
}

static int read_value(Paragraphs *out, Context *ctx, const Json *value, Bullet bullet, int level) {
    if (cJSON_IsArray(value)) {
        EACH_JSON (item, value)
            TRY(read_value(out, ctx, item, bullet, level + cJSON_IsArray(item)));
        return 0;
    }
    const Json *look = cJSON_IsObject(value) ? value : NULL, *own = json_get(look, "bullet");
    size_t first = out->count;
    if (!value)
        return 0;
    TRY(paragraphs_from_lines(out, ctx, content_text(ctx, value), look, json_boolean(look, "literal", false)));
    for (size_t index = first; index < out->count; index++) {
        Paragraph *paragraph = &out->items[index];
        paragraph->level = (int)MIN(MAX(json_integer(look, "level", level), 0), TEXT_LEVELS);
        paragraph->bullet = !own                  ? bullet
                            : cJSON_IsString(own) ? BULLET_NUMBER
                            : cJSON_IsTrue(own)   ? BULLET_DOT
                                                  : BULLET_NONE;
        paragraph->number = MIN(MAX(json_integer(look, "number", 0), 0), 30000);
        if (!own && !paragraph->is_literal)
            read_marker(paragraph);
        paragraph->level = MIN(paragraph->level, TEXT_LEVELS - 1);
    }
    return 0;
}

int paragraphs_read(Paragraphs *out, Context *ctx, const Json *value, Bullet bullet) {
    size_t first = out->count;
    int64_t counts[TEXT_LEVELS] = {0};
    TRY(read_value(out, ctx, value, bullet, 0));
    /* Each gets its number here, so that a list can go on counting on a further slide. */
    for (size_t index = first; index < out->count; index++) {
        Paragraph *paragraph = &out->items[index];
        int64_t *count = &counts[paragraph->level];
        *count = paragraph->bullet != BULLET_NUMBER ? 0 : *count ? *count + 1 : MAX(paragraph->number, 1);
        memset(count + 1, 0, sizeof *counts * (size_t)(TEXT_LEVELS - paragraph->level - 1));
        paragraph->number = *count;
    }
    return 0;
}

/* `start` is the first number of the run of numbered paragraphs. */
static void set_bullet(Page *page, const XmlNode *shape, XmlNode *node, const Paragraph *paragraph, int64_t start) {
    Context *ctx = page->ctx;
    ParagraphStyle style = text_style_of(&page->styling, shape, node);
    const XmlNode *bullet = text_style_bullet(&style);
    XmlNode *properties = xml_child(node, "a:pPr");
    Bullet has = !bullet ? BULLET_NONE : xml_is(bullet, "a:buAutoNum") ? BULLET_NUMBER : BULLET_DOT;
    if (paragraph->bullet == BULLET_KEPT ||
        (paragraph->bullet == has && (has != BULLET_NUMBER || xml_integer(bullet, "startAt", 1) == start)))
        return;
    int64_t step = llround(text_style_font(&page->styling, &style, xml_find(node, "a:rPr")).size * EMU_PER_POINT *
                           (paragraph->bullet == BULLET_NUMBER ? 1.6 : 1.1));
    xml_remove_children(properties, "a:buFontTx a:buFont a:buNone a:buAutoNum a:buChar a:buBlip");
    xml_set_integer(ctx, properties, "marL",
                    MIN(step * (paragraph->level + (paragraph->bullet != BULLET_NONE)), 51206400));
    xml_set_integer(ctx, properties, "indent", paragraph->bullet == BULLET_NONE ? 0 : -MIN(step, 51206400));
    if (paragraph->bullet != BULLET_NONE)
        xml_set(ctx, xml_ensure(ctx, properties, "a:buFont", text_paragraph_order), "typeface",
                paragraph->bullet == BULLET_DOT ? "Arial" : "+mn-lt");
    xml_place(properties,
              paragraph->bullet == BULLET_NONE ? xml_new(ctx, "a:buNone")
              : paragraph->bullet == BULLET_DOT
                  ? xml_build(ctx, NULL, "<a:buChar char='•'/>")
                  : xml_build(ctx, NULL, "<a:buAutoNum type='arabicPeriod' startAt='%ld'/>", MIN(MAX(start, 1), 32767)),
              text_paragraph_order);
}

/* That of the longest run, so that a bold first word does not make all the new text bold. */
static XmlNode *look_of(Context *ctx, const XmlNode *model) {
    const XmlNode *run = NULL;
    EACH_CHILD (other, model)
        if (xml_is_any(other, "a:r a:fld") &&
            (!run || strlen(xml_text(xml_child(other, "a:t"))) > strlen(xml_text(xml_child(run, "a:t")))))
            run = other;
    const XmlNode *own = run ? xml_child(run, "a:rPr") : xml_child(model, "a:endParaRPr");
    XmlNode *look = own ? xml_copy(ctx, own) : xml_new(ctx, "a:rPr");
    xml_rename(look, "a:rPr");
    xml_remove_children(look, "a:hlinkClick a:hlinkMouseOver");
    xml_set(ctx, look, "err", NULL);
    return look;
}

static int write_paragraph(Page *page, XmlNode *shape, const Paragraph *paragraph, const XmlNode *model,
                           int64_t start) {
    Context *ctx = page->ctx;
    XmlNode *node = xml_add(ctx, text_body(shape), "a:p"), *look = look_of(ctx, model);
    XmlNode *properties =
        xml_append(node, xml_child(model, "a:pPr") ? xml_copy(ctx, xml_child(model, "a:pPr")) : xml_new(ctx, "a:pPr"));
    NEED(properties);
    if (text_level(model) != paragraph->level) {
        xml_set(ctx, properties, "lvl", paragraph->level ? text_format(ctx, "%d", paragraph->level) : NULL);
        xml_set(ctx, properties, "marL", NULL);
        xml_set(ctx, properties, "indent", NULL);
        xml_remove_children(properties, "a:buNone a:buAutoNum a:buChar a:buBlip");
    }
    TRY(text_write_runs(page, node, paragraph, look));
    if (!xml_child(node, "a:r"))
        xml_rename(xml_append(node, look), "a:endParaRPr");
    TRY(text_paragraph_apply_look(ctx, node, paragraph->look));
    set_bullet(page, shape, node, paragraph, start);
    if (!properties->attributes && !properties->first)
        xml_remove(properties);
    return 0;
}

int text_write(Page *page, XmlNode *shape, const Paragraphs *paragraphs) {
    Context *ctx = page->ctx;
    static const Paragraph nothing = {.text = ""};
    if (!text_body(shape))
        xml_add(ctx,
                xml_is(shape, "a:tc") ? xml_prepend(shape, xml_new(ctx, "a:txBody"))
                                      : xml_ensure(ctx, shape, "p:txBody", "p:txBody p:extLst"),
                "a:bodyPr");
    XmlNode *old = xml_new(ctx, "a:txBody");
    const XmlNode *by_level[TEXT_LEVELS] = {0};
    int64_t starts[TEXT_LEVELS] = {0};
    EACH_NAMED (node, text_body(shape), "a:p") {
        xml_append(old, node);
        if (!by_level[text_level(node)])
            by_level[text_level(node)] = node;
    }
    const XmlNode *first = xml_child(old, NULL), *next = first;
    EACH (paragraph, paragraphs) {
        int level = paragraph->level;
        if (next && text_level(next) == level && xml_find(next, "a:t"))
            by_level[level] = next;
        next = xml_next(next, NULL);
        starts[level] = paragraph->bullet != BULLET_NUMBER ? 0 : starts[level] ? starts[level] : paragraph->number;
        memset(starts + level + 1, 0, sizeof *starts * (size_t)(TEXT_LEVELS - level - 1));
        TRY(write_paragraph(page, shape, paragraph, by_level[level] ? by_level[level] : first, starts[level]));
    }
    if (!paragraphs->count)
        TRY(write_paragraph(page, shape, &nothing, first, 0));
    return page_release_links(page, old);
}

int pptx_set_text(Edit *edit, const Json *op, Json *change) {
    Page page;
    XmlNode *shape;
    Paragraphs paragraphs = {0};
    const Json *text = json_get(op, "text");
    TRY(page_of(&page, edit, op));
    TRY(page_find_shape(&shape, &page, json_get(op, "shape")));
    if (!xml_is(shape, "p:sp"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT,
                    "Use set_table for a table, set_chart for a chart, and replace_text for SmartArt.",
                    "shape %" PRId64 " cannot hold text of its own", shape_id(shape));
    if (cJSON_IsString(text) && shape_is_title(shape))
        TRY(paragraphs_from_lines(&paragraphs, edit->ctx, text->valuestring, NULL, false));
    else
        TRY(paragraphs_read(&paragraphs, edit->ctx, text, BULLET_KEPT));
    timing_forget(&page, shape_id(shape), (int64_t)paragraphs.count);
    json_add_integer(edit->ctx, change, "shape", shape_id(shape));
    for (; shape; shape = shape_twin(shape)) {
        TRY(text_write(&page, shape, &paragraphs));
        text_fit(&page, shape, json_number(op, "min_font_size", 0));
    }
    return 0;
}
