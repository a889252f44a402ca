/* Keeping text legible when what lies behind it changes: in shapes, in cells and in charts. */
#include "drawing/chart.h"
#include "drawing/color.h"
#include "pptx/edit/content.h"
#include "pptx/ground.h"

#include <math.h>

/* WCAG's ratio for large text. */
#define PASSABLE 3.0

/* One look over the text of a shape. */
typedef struct Sight {
    const Page *page;
    Inked inked;
    bool mends;
    bool was_clear;  /* Then words on a dark ground, or in a colour of their own, have to stay passable. */
    double least;    /* The contrast below which it mends. What is as good as unseen it always does. */
    double faintest; /* INFINITY where that cannot be told. */
} Sight;

static bool is_to_mend(Sight *sight, uint32_t ground, uint32_t ink) {
    sight->faintest = fmin(sight->faintest, color_contrast(ground, ink));
    bool is_dark = color_contrast(ground, 0xFFFFFF) > CLEAR_CONTRAST;
    double least = sight->was_clear && is_dark ? PASSABLE : sight->least;
    return sight->mends && (ground_hides(ground, ink) || color_contrast(ground, ink) < least);
}

const char *ink_shaded(Context *ctx, uint32_t ground, uint32_t ink, double ratio) {
    uint32_t end = color_contrast(ground, 0) > color_contrast(ground, 0xFFFFFF) ? 0 : 0xFFFFFF;
    int tenths = 1;
    while (tenths < 10 && color_contrast(ground, ground_mix(ink, end, tenths / 10.0)) < ratio)
        tenths++;
    return text_format(ctx, "#%06X", ground_mix(ink, end, tenths / 10.0));
}

static bool differs_from_grey(uint32_t rgb, int least) {
    return color_difference(rgb, (rgb >> 8 & 255) * 0x010101) > least;
}

bool ink_is_colorful(uint32_t rgb) {
    return differs_from_grey(rgb, 90);
}

static XmlNode *ensure_look(Context *ctx, XmlNode *run) {
    return xml_is(run, "a:r") ? xml_ensure(ctx, run, "a:rPr") : equation_look(ctx, run);
}

/* Words that stand out by their colour go on doing so, in a lighter or darker shade. */
static const char *clearer_ink(const Page *page, uint32_t ground, uint32_t ink) {
    return ink_is_colorful(ink) ? ink_shaded(page->ctx, ground, ink, CLEAR_CONTRAST) : page_ink_on(page, ground);
}

/* A bullet with no colour of its own has that of its words. */
static int see_bullets(Sight *sight, XmlNode *holder, uint32_t ground) {
    const Page *page = sight->page;
    EACH_NAMED (paragraph, text_body(holder), "a:p") {
        ParagraphStyle style = text_style_of(&page->styling, holder, paragraph);
        const XmlNode *given = xml_child(text_style_child(&style, "a:buClr a:buClrTx"), NULL);
        uint32_t ink;
        Color color;
        if (!given || !xml_find(paragraph, "a:t") || !xml_is_any(text_style_bullet(&style), "a:buChar a:buAutoNum") ||
            !color_resolve(&ink, given, page->styling.theme, page->styling.color_map) ||
            !is_to_mend(sight, ground, ink))
            continue;
        TRY(color_parse(&color, page->ctx, clearer_ink(page, ground, ink)));
        XmlNode *own = xml_ensure(page->ctx, xml_ensure(page->ctx, paragraph, "a:pPr"), "a:buClr");
        xml_remove_children(own, NULL);
        xml_append(own, color_node(page->ctx, color));
    }
    return 0;
}

/* A link shows in the theme's colour for links, unless this extension gives it that of its run. */
static int see_links(Sight *sight, XmlNode *holder, uint32_t ground) {
    const Page *page = sight->page;
    Context *ctx = page->ctx;
    EACH_BELOW (run, holder, "a:r") {
        XmlNode *link = xml_at(run, "a:rPr/a:hlinkClick"), *choice = xml_find(link, "ahyp:hlinkClr");
        uint32_t ink;
        if (!link || text_equal(xml_get(choice, "val"), "tx") ||
            !color_resolve(&ink, color_node(ctx, (Color){.scheme = "hlink"}), page->styling.theme,
                           page->styling.color_map) ||
            !is_to_mend(sight, ground, ink))
            continue;
        TRY(color_set_fill(ctx, link->parent, clearer_ink(page, ground, ink)));
        if (!choice) {
            XmlNode *list = xml_child(link, "a:extLst") ? xml_child(link, "a:extLst") : xml_add(ctx, link, "a:extLst");
            XmlNode *entry = xml_add(ctx, list, "a:ext");
            xml_set(ctx, entry, "uri", "{A12FA001-AC4F-418D-AE19-62706E023703}");
            choice = xml_add(ctx, entry, "ahyp:hlinkClr");
        }
        xml_set(ctx, choice, "val", "tx");
    }
    return 0;
}

/* `usual` is the colour that a table's style gives, or NULL. */
static int see_runs(Sight *sight, XmlNode *holder, uint32_t ground, const XmlNode *usual) {
    const Page *page = sight->page;
    uint32_t ink;
    if (sight->inked == INKED_BULLETS)
        return see_bullets(sight, holder, ground);
    if (sight->inked == INKED_LINKS)
        return see_links(sight, holder, ground);
    EACH_BELOW (run, holder, NULL) {
        const XmlNode *look = xml_child(run, "a:rPr");
        if (!xml_is_any(run, "a:r m:r m:ctrlPr"))
            continue;
        if (usual && !ground_has_fill(look) ? !color_resolve(&ink, usual, page->styling.theme, page->styling.color_map)
                                            : !ground_ink(&ink, page->ctx, &page->styling, holder, look))
            continue;
        bool is_faint = is_to_mend(sight, ground, ink);
        /* A pastel counts too, unless it is so faint that the colour of text takes its place. */
        bool has_hue = ink_is_colorful(ink) || (!is_faint && differs_from_grey(ink, 40));
        if (sight->was_clear && xml_child(look, "a:solidFill") && has_hue && color_contrast(ground, ink) < PASSABLE)
            TRY(color_set_fill(page->ctx, ensure_look(page->ctx, run),
                               ink_shaded(page->ctx, ground, ink, CLEAR_CONTRAST)));
        else if (is_faint)
            TRY(color_set_fill(page->ctx, ensure_look(page->ctx, run), page_ink_on(page, ground)));
    }
    return 0;
}

typedef struct CellStyle {
    const XmlNode *fill, *color; /* The first is the parent of the fill. */
    bool is_themed;              /* Its fill is one of the theme's richer ones. */
} CellStyle;

static void take_style_part(CellStyle *out, const XmlNode *part) {
    EACH_CHILD (child, xml_child(part, "a:tcTxStyle"))
        if (text_ends(child->name, "Clr"))
            out->color = child;
    if (xml_at(part, "a:tcStyle/a:fill") || xml_at(part, "a:tcStyle/a:fillRef")) {
        out->fill = xml_at(part, "a:tcStyle/a:fill");
        out->is_themed = !out->fill;
    }
}

/* The later parts of a table's style win. */
static CellStyle style_of_cell(const XmlNode *style, const XmlNode *cell, size_t row) {
    const XmlNode *flags = xml_child(cell->parent->parent, "a:tblPr");
    bool has_header = xml_boolean(flags, "firstRow", false);
    const struct {
        const char *part;
        bool applies;
    } parts[] = {{"a:wholeTbl", true},
                 {(row + has_header) % 2 ? "a:band2H" : "a:band1H",
                  xml_boolean(flags, "bandRow", false) && (row || !has_header)},
                 {"a:lastCol", xml_boolean(flags, "lastCol", false) && !xml_next(cell, "a:tc")},
                 {"a:firstCol", xml_boolean(flags, "firstCol", false) && !xml_previous(cell, "a:tc")},
                 {"a:lastRow", xml_boolean(flags, "lastRow", false) && !xml_next(cell->parent, "a:tr")},
                 {"a:firstRow", has_header && !row}};
    CellStyle found = {.is_themed = xml_child(style, "a:tblBg")};
    for (size_t index = 0; index < COUNT(parts); index++)
        take_style_part(&found, parts[index].applies ? xml_child(style, parts[index].part) : NULL);
    return found;
}

/* Office knows its own styles by their ids, and a file need not hold them. */
static int find_style(const XmlNode **out, bool *is_missing, const Page *page, const XmlNode *table) {
    const XmlNode *id = xml_at(table, "a:tblPr/a:tableStyleId");
    XmlNode *styles;
    TRY(part_related_xml(&styles, page->part->package->main, "tableStyles"));
    *out = id ? xml_child_with(styles, NULL, "styleId", xml_text(id)) : NULL;
    *is_missing = id && !*out;
    return 0;
}

int page_lay_cell(bool *is_known, uint32_t *ground, const Page *page, const XmlNode *cell) {
    const XmlNode *style, *own = xml_child(cell, "a:tcPr");
    bool is_missing;
    size_t index = 0;
    TRY(find_style(&style, &is_missing, page, xml_ancestor(cell, "a:tbl")));
    for (const XmlNode *row = cell->parent; (row = xml_previous(row, "a:tr"));)
        index++;
    CellStyle given = style_of_cell(style, cell, index);
    *is_known = ground_lay(ground, *is_known && !given.is_themed && (!is_missing || ground_has_fill(own)), page->ctx,
                           &page->styling, ground_has_fill(own) ? own : given.fill);
    return 0;
}

static int see_cells(Sight *sight, const XmlNode *table, uint32_t behind, bool is_known) {
    const Page *page = sight->page;
    const XmlNode *style;
    bool is_missing;
    size_t index = 0;
    TRY(find_style(&style, &is_missing, page, table));
    if (is_missing)
        return 0;
    EACH_NAMED (row, table, "a:tr") {
        EACH_NAMED (cell, row, "a:tc") {
            CellStyle given = style_of_cell(style, cell, index);
            const XmlNode *own = xml_child(cell, "a:tcPr");
            uint32_t ground = behind;
            if (ground_lay(&ground, is_known && !given.is_themed, page->ctx, &page->styling,
                           ground_has_fill(own) ? own : given.fill))
                TRY(see_runs(sight, cell, ground, given.color));
        }
        index++;
    }
    return 0;
}

/* Labels on bars and slices have those behind them. */
static bool lies_on_data(const XmlNode *look) {
    const XmlNode *labels = xml_ancestor(look, "c:dLbls"), *own = xml_ancestor(look, "c:dLbl");
    const XmlNode *position =
        xml_child(own, "c:dLblPos") ? xml_child(own, "c:dLblPos") : xml_child(labels, "c:dLblPos");
    if (!labels || xml_ancestor(look, "c:lineChart") || xml_ancestor(look, "c:scatterChart"))
        return false;
    if (position)
        return !text_equal(xml_get(position, "val"), "outEnd");
    return !text_equal(xml_get(xml_child(xml_ancestor(look, "c:barChart"), "c:grouping"), "val"), "clustered");
}

int page_open_chart(XmlNode **root, Styling *styling, const Page *page, const XmlNode *frame) {
    Part *part;
    XmlNode *override;
    *styling = page->styling;
    TRY(part_target(&part, page->part, xml_get(xml_find(frame, "c:chart"), "r:id")));
    TRY(part_xml(root, part));
    TRY(part_related_xml(&override, part, "themeOverride"));
    if (override) {
        XmlNode *theme = xml_new(page->ctx, "a:theme");
        xml_append(xml_add(page->ctx, theme, "a:themeElements"),
                   xml_copy(page->ctx, xml_child(override, "a:clrScheme")));
        styling->theme = theme;
    }
    if (xml_child(*root, "c:clrMapOvr"))
        styling->color_map = xml_child(*root, "c:clrMapOvr");
    return 0;
}

static int see_chart(Sight *sight, const XmlNode *frame, uint32_t behind, bool is_known) {
    const Page *page = sight->page;
    Styling styling;
    XmlNode *root;
    TRY(page_open_chart(&root, &styling, page, frame));
    is_known = ground_lay(&behind, is_known, page->ctx, &styling, xml_child(root, "c:spPr"));
    const XmlNode *usual = xml_child(xml_child(xml_find(xml_child(root, "c:txPr"), "a:defRPr"), "a:solidFill"), NULL);
    usual = usual ? usual : color_node(page->ctx, (Color){.scheme = "tx1"});
    EACH_BELOW (look, root, NULL) {
        if (!xml_is_any(look, "a:defRPr a:rPr") || lies_on_data(look))
            continue;
        const XmlNode *text = xml_ancestor(look, "c:txPr"), *color = xml_child(xml_child(look, "a:solidFill"), NULL),
                      *owner = text ? text->parent : xml_ancestor(look, "c:title");
        uint32_t ground = behind, ink;
        bool is_seen = is_known;
        if (xml_ancestor(look, "c:dLbls"))
            is_seen = ground_lay(&ground, is_seen, page->ctx, &styling,
                                 xml_child(xml_ancestor(look, "c:plotArea"), "c:spPr"));
        if (xml_is_any(owner, "c:title c:legend c:dLbls c:dLbl"))
            is_seen = ground_lay(&ground, is_seen, page->ctx, &styling, xml_child(owner, "c:spPr"));
        if (!is_seen || (!color && xml_is(look, "a:rPr")) ||
            !color_resolve(&ink, color ? color : usual, styling.theme, styling.color_map) ||
            !is_to_mend(sight, ground, ink))
            continue;
        const char *fixed = color_contrast(ground, 0) > color_contrast(ground, 0xFFFFFF) ? "#000000" : "#FFFFFF";
        bool has_own_colors = styling.theme != page->styling.theme || styling.color_map != page->styling.color_map;
        TRY(color_set_fill(page->ctx, look, has_own_colors ? fixed : page_ink_on(page, ground)));
    }
    return 0;
}

/* The topmost picture or frame on which most of a shape with no fill lies, or NULL. */
static const XmlNode *stand_of(const Page *page, const XmlNode *shape) {
    const XmlNode *stand = NULL, *properties = xml_child(shape, "p:spPr");
    Box box = page_box_of(page, shape);
    if (xml_child(properties, "a:solidFill") || xml_child(properties, "a:gradFill") ||
        (!xml_child(properties, "a:noFill") && xml_integer(xml_at(shape, "p:style/a:fillRef"), "idx", 0)))
        return NULL;
    for (const XmlNode *other = xml_find(page->tree, NULL); other && other != shape;
         other = xml_find_next(other, page->tree, NULL)) {
        bool hides = xml_is(other, "p:sp") && xml_at(other, "p:spPr/a:solidFill");
        if ((hides || xml_is_any(other, "p:pic p:graphicFrame")) && box_covered(box, page_box_of(page, other)) > 0.6)
            stand = hides ? NULL : other;
    }
    return stand;
}

static int see(Sight *sight, XmlNode *shape) {
    const Page *page = sight->page;
    uint32_t ground = 0;
    Styling styling;
    XmlNode *chart;
    bool is_known = ground_color(&ground, page->ctx, &page->styling, page->root, shape, page_box_of(page, shape));
    sight->faintest = INFINITY;
    if (xml_find(shape, "c:chart"))
        return sight->inked == INKED_WORDS ? see_chart(sight, shape, ground, is_known) : 0;
    if (!xml_is(shape, "p:sp"))
        return see_cells(sight, xml_find(shape, "a:tbl"), ground, is_known);
    TRY(page_open_chart(&chart, &styling, page, xml_find(page->tree, "c:chart") ? stand_of(page, shape) : NULL));
    return ground_lay(&ground, is_known, page->ctx, &styling, xml_child(chart, "c:spPr"))
               ? see_runs(sight, shape, ground, NULL)
               : 0;
}

static const XmlNode *own_backdrop(const Page *page) {
    return xml_find(xml_at(page->root, "p:cSld/p:bg"), "a:blip");
}

/* Whether the slide has kept its picture, and the new design has put nothing between that and the words. */
static bool is_still_on_backdrop(const Page *page, const Contrast *old) {
    Box box = page_box_of(page, old->shape);
    NodeList artwork;
    uint32_t ground;
    if (own_backdrop(page) != old->backdrop ||
        ground_color(&ground, page->ctx, &page->styling, page->root, old->shape, box) ||
        ground_artwork(&artwork, page->ctx, page->styling.lineage, page->root))
        return false;
    EACH (shape, &artwork) {
        Box own;
        if (shape_box(&own, *shape, page->styling.lineage) && box_covered(box, own) > 0.3)
            return false;
    }
    return true;
}

/* A picture stays as it is, so words on one have to as well. */
static int note_inks(Contrasts *out, const Page *page, XmlNode *shape) {
    uint32_t ink;
    const XmlNode *stand = shape_placeholder(shape) ? NULL : stand_of(page, shape);
    const XmlNode *backdrop = stand ? NULL : own_backdrop(page);
    EACH_BELOW (run, backdrop || xml_is(stand, "p:pic") || xml_find(stand, "p:oleObj") ? shape : NULL, NULL)
        if (xml_is_any(run, "a:r m:r m:ctrlPr") &&
            ground_ink(&ink, page->ctx, &page->styling, shape, xml_child(run, "a:rPr")))
            TRY(LIST_ADD(page->ctx, out, (Contrast){.shape = shape, .run = run, .ink = ink, .backdrop = backdrop}));
    return 0;
}

static int keep_ink(const Page *page, const Contrast *old) {
    uint32_t ink;
    if (!ground_ink(&ink, page->ctx, &page->styling, old->shape, xml_child(old->run, "a:rPr")) ||
        color_contrast(ink, old->ink) < 2 || (old->backdrop && !is_still_on_backdrop(page, old)))
        return 0;
    return color_set_fill(page->ctx, ensure_look(page->ctx, old->run), text_format(page->ctx, "#%06X", old->ink));
}

static int note_labels(Contrasts *out, const Page *page, XmlNode *frame) {
    Styling styling;
    XmlNode *root;
    TRY(page_open_chart(&root, &styling, page, frame));
    EACH_BELOW (series, root, "c:ser") {
        Contrast contrast = {.shape = frame, .series = series};
        TRY(chart_label_contrast(&contrast.ratio, page->ctx, series,
                                 (ChartPlace){.theme = styling.theme, .color_map = styling.color_map}));
        TRY(LIST_ADD(page->ctx, out, contrast));
    }
    return 0;
}

static int keep_labels(const Page *page, const Contrast *old) {
    Styling styling;
    XmlNode *root;
    double ratio;
    TRY(page_open_chart(&root, &styling, page, old->shape));
    ChartPlace place = {.theme = styling.theme, .color_map = styling.color_map};
    TRY(chart_label_contrast(&ratio, page->ctx, old->series, place));
    return ratio < old->ratio * 0.95 ? chart_make_labels_legible(page->ctx, old->series, place) : 0;
}

int page_keep_series_seen(const Page *page, const Styling *before) {
    Page old = *page;
    old.styling = *before;
    EACH_BELOW (frame, page->tree, "p:graphicFrame") {
        Styling was, is;
        XmlNode *root;
        TRY(page_open_chart(&root, &was, &old, frame));
        TRY(page_open_chart(&root, &is, page, frame));
        if (root)
            TRY(chart_keep_accents_seen(page->editor->edit, root,
                                        (ChartPlace){.theme = was.theme, .color_map = was.color_map},
                                        (ChartPlace){.theme = is.theme, .color_map = is.color_map}));
    }
    return 0;
}

int page_make_legible(Page *page, XmlNode *shape) {
    return shape_has_text(shape) ? see(&(Sight){.page = page, .mends = true}, shape) : 0;
}

static int note_marks(Contrasts *out, const Page *page, XmlNode *shape, Inked inked) {
    Sight sight = {.page = page, .inked = inked};
    TRY(see(&sight, shape));
    return LIST_ADD(page->ctx, out, (Contrast){.shape = shape, .inked = inked, .ratio = sight.faintest});
}

int page_note_contrasts(Contrasts *out, const Page *page) {
    *out = (Contrasts){0};
    EACH_BELOW (shape, page->tree, NULL) {
        Sight sight = {.page = page};
        if (xml_is_any(shape, "p:sp p:cxnSp p:graphicFrame"))
            TRY(page_note_strokes(out, page, shape));
        if (!xml_is(shape, "p:graphicFrame") && !(xml_is(shape, "p:sp") && shape_has_text(shape)))
            continue;
        TRY(see(&sight, shape));
        TRY(LIST_ADD(page->ctx, out, (Contrast){.shape = shape, .ratio = sight.faintest}));
        if (xml_is(shape, "p:sp") && isinf(sight.faintest))
            TRY(note_inks(out, page, shape));
        if (xml_is(shape, "p:graphicFrame"))
            TRY(note_labels(out, page, shape));
        if (shape_placeholder(shape) || xml_find(shape, "a:buClr"))
            TRY(note_marks(out, page, shape, INKED_BULLETS));
        if (xml_find(shape, "a:hlinkClick"))
            TRY(note_marks(out, page, shape, INKED_LINKS));
    }
    return 0;
}

int page_keep_contrasts(Page *page, const Contrasts *before) {
    EACH (old, before) {
        bool is_the_layouts = xml_is(old->shape, "p:sp") && shape_placeholder(old->shape);
        Sight sight = {.page = page, .inked = old->inked, .least = is_the_layouts ? 0 : LEAST_CONTRAST};
        if (!old->shape->parent)
            continue;
        if (old->inked == INKED_LINE) {
            TRY(page_keep_stroke(page, old));
            continue;
        }
        if (old->run || old->series) {
            TRY(old->run ? keep_ink(page, old) : keep_labels(page, old));
            continue;
        }
        TRY(see(&sight, old->shape));
        sight.mends = sight.faintest < old->ratio * 0.95;
        sight.was_clear = old->ratio >= PASSABLE;
        if (sight.mends)
            TRY(see(&sight, old->shape));
    }
    return 0;
}

static bool lies_on_own_fill(const Contrast *contrast) {
    if (contrast->inked == INKED_LINE)
        return false;
    return contrast->series || (!contrast->run && xml_at(contrast->shape, "p:spPr/a:solidFill"));
}

int page_keep_fills_legible(Page *page, const Styling *before) {
    Page old = *page;
    Contrasts all, on_fills = {0};
    old.styling = *before;
    TRY(page_note_contrasts(&all, &old));
    EACH (contrast, &all)
        if (lies_on_own_fill(contrast))
            TRY(LIST_ADD(page->ctx, &on_fills, *contrast));
    TRY(page_keep_series_seen(page, before));
    return page_keep_contrasts(page, &on_fills);
}

/* Recolouring each word would hide the fault of such a theme only until somebody types. */
static int refuse_unseen_theme(const Page *page, const Styling *before, const Contrast *old) {
    Sight sight = {.page = page};
    if (!xml_is(old->shape, "p:sp") || old->inked != INKED_WORDS || old->ratio < PASSABLE ||
        styling_contrast(page->ctx, &page->styling, "tx1") >= LEAST_CONTRAST ||
        styling_contrast(page->ctx, before, "tx1") < LEAST_CONTRAST)
        return 0;
    TRY(see(&sight, old->shape));
    if (sight.faintest >= LEAST_CONTRAST)
        return 0;
    return FAIL(page->ctx, QUIRE_REFUSED,
                "Give set_theme both text1 and background1, or set a background that suits the text in the same call.",
                "the theme's text colour would be too like its background to read, as on slide %zu", page->index + 1);
}

int page_keep_grounds_legible(Page *page, const Styling *before) {
    Page old = *page;
    Contrasts all, on_grounds = {0};
    old.styling = *before;
    TRY(page_note_contrasts(&all, &old));
    EACH (contrast, &all) {
        /* A picture behind the slide may have been set for the new colours. */
        if (lies_on_own_fill(contrast) || contrast->backdrop)
            continue;
        TRY(refuse_unseen_theme(page, before, contrast));
        TRY(LIST_ADD(page->ctx, &on_grounds, *contrast));
    }
    return page_keep_contrasts(page, &on_grounds);
}
