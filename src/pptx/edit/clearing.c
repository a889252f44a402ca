/* Keeping new content off the artwork of a slide's layout and master. */
#include "drawing/color.h"
#include "pptx/edit/content.h"
#include "pptx/ground.h"
#include "text/passage.h"

#include <math.h>

enum { GAP = 6 * EMU_PER_POINT };

bool box_is_wide(Box area, Box slide) {
    return area.width >= slide.width * 31 / 50;
}

Box box_avoiding(Box area, Box obstacle, int64_t gap, double least, bool may_narrow) {
    int64_t top = obstacle.y + obstacle.height + gap, left = obstacle.x + obstacle.width + gap;
    const Box cuts[] = {{area.x, top, area.width, area.y + area.height - top},
                        {area.x, area.y, area.width, obstacle.y - gap - area.y},
                        {left, area.y, area.x + area.width - left, area.height},
                        {area.x, area.y, obstacle.x - gap - area.x, area.height}};
    Box best = area;
    obstacle.height = MAX(obstacle.height, 1);
    obstacle.width = MAX(obstacle.width, 1);
    for (size_t index = 0; index < (may_narrow ? 4 : 2) && box_covered(area, obstacle) > 0; index++) {
        if (box_covered(area, cuts[index]) > least) {
            least = box_covered(area, cuts[index]);
            best = cuts[index];
        }
    }
    return best;
}

/* Whether it is a panel under the whole area, which hides all that is behind it. */
static bool underlies(const Page *page, const XmlNode *shape, Box area) {
    return box_covered(area, page_box_of(page, shape)) > 0.95 && !xml_at(shape, "p:spPr/a:noFill");
}

int page_clear_of_artwork(Box *area, const Page *page, const NodeList *others, int64_t gap, bool may_narrow) {
    Box whole = *area;
    NodeList obstacles;
    TRY(ground_artwork(&obstacles, page->ctx, page->styling.lineage, page->root));
    EACH (shape, others)
        TRY(LIST_ADD(page->ctx, &obstacles, *shape));
    EACH_CHILD (shape, xml_at(page->styling.lineage.layout, "p:cSld/p:spTree"))
        if (text_in(shape_placeholder_type(shape), "dt ftr sldNum"))
            TRY(LIST_ADD(page->ctx, &obstacles, shape));
    for (size_t index = obstacles.count; index-- && !underlies(page, obstacles.items[index], whole);) {
        Box rest = box_avoiding(*area, page_box_of(page, obstacles.items[index]), gap, 0.8, may_narrow);
        if (box_covered(whole, rest) > 0.7 &&
            (box_is_wide(rest, deck_box(page->editor->deck)) || rest.width == whole.width))
            *area = rest;
    }
    return 0;
}

static Box middle_of(Box box) {
    return (Box){box.x + box.width / 2, box.y + box.height / 2, 1, 1};
}

/* Words, a logo, or a band of quite another colour. A glow, a watermark, a swirl or a lone quotation mark is meant to
 * lie under content. */
static bool is_mark(Context *ctx, const Page *page, const XmlNode *shape, Box area) {
    enum { LONGEST_SIGN = 3 };
    Box box = page_box_of(page, shape),
        shared = {MAX(box.x, area.x), MAX(box.y, area.y), MIN(box.x + box.width, area.x + area.width),
                  MIN(box.y + box.height, area.y + area.height)};
    uint32_t fill, there, usual;
    shared.width -= shared.x;
    shared.height -= shared.y;
    if (MIN(shared.width, shared.height) <= GAP || shape_rotation(shape))
        return false;
    bool is_small = box_covered(deck_box(page->editor->deck), box) < 0.1;
    if (is_small && box_covered(box, area) > 0.3 &&
        (xml_is(shape, "p:pic") || strlen(drawing_text(ctx, shape)) > LONGEST_SIGN))
        return true;
    return ground_fill(&fill, ctx, &page->styling, shape) && !xml_at(shape, "p:spPr/a:custGeom") &&
           ground_color(&there, ctx, &page->styling, page->root, NULL, middle_of(shared)) &&
           ground_color(&usual, ctx, &page->styling, page->root, NULL, middle_of(area)) &&
           fmin(color_contrast(fill, usual), color_contrast(there, usual)) > LEAST_CONTRAST;
}

Box page_clear_of_marks(const Page *page, Box area) {
    SCRATCH(scratch, page->ctx);
    Box rest = area;
    NodeList artwork;
    if (ground_artwork(&artwork, &scratch, page->styling.lineage, page->root))
        return area;
    for (size_t index = artwork.count; index-- && !underlies(page, artwork.items[index], area);) {
        const XmlNode *shape = artwork.items[index];
        Box cut =
            is_mark(&scratch, page, shape, rest) ? box_avoiding(rest, page_box_of(page, shape), GAP, 0.6, true) : rest;
        if (box_covered(area, cut) > 0.55)
            rest = cut;
    }
    return rest;
}
