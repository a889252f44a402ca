/* Goes through the slides, and checks each shape by itself. */
#include "pptx/check/check.h"

#include "base/segments.h"
#include "base/unicode.h"
#include "drawing/length.h"
#include "drawing/picture.h"
#include "text/passage.h"

#include <math.h>
#include <stdlib.h>

enum { SMALLEST_LEGIBLE = 9, MOST_HEADER_BYTES = 256 * 1024 };

const char *inspection_place(const Inspection *slide, const Seen *seen) {
    return text_format(slide->check->ctx, "slide %zu [%" PRId64 "]", slide->number,
                       xml_integer(shape_identity(seen->shape), "id", 0));
}

/* Rows grow with their text, whatever height the frame claims. */
static int64_t table_height(const Inspection *slide, const XmlNode *table) {
    int64_t height = 0;
    EACH_NAMED (row, table, "a:tr")
        height += text_row_height(slide->metrics, &slide->styling, row, &(bool){false});
    return height;
}

static bool is_animated(const Inspection *slide, const XmlNode *shape) {
    EACH_BELOW (target, xml_child(slide->root, "p:timing"), "p:spTgt")
        if (text_equal(xml_get(target, "spid"), xml_get(shape_identity(shape), "id")))
            return true;
    return false;
}

static int gather(Inspection *slide, const XmlNode *parent, Seen outer) {
    EACH_CHILD (node, parent) {
        if (xml_is(node, "mc:AlternateContent"))
            TRY(gather(slide, xml_chosen_branch(node), outer));
        Seen seen = {.shape = node, .text.is_empty = true};
        if (!shape_is(node) || xml_boolean(shape_identity(node), "hidden", false) ||
            !shape_box(&seen.box, node, slide->styling.lineage))
            continue;
        seen.is_turned = outer.is_turned || shape_rotation(node) % 10800000;
        seen.is_animated = outer.is_animated || is_animated(slide, node);
        if (xml_is(node, "p:grpSp")) {
            TRY(gather(slide, node, seen));
            continue;
        }
        if (xml_find(text_body(node), "a:t"))
            seen.text = text_measure(slide->metrics, &slide->styling, node, seen.box, 0);
        if (xml_is(node, "p:graphicFrame") && xml_find(node, "a:tbl"))
            seen.box.height = table_height(slide, xml_find(node, "a:tbl"));
        seen.is_turned |= seen.text.is_vertical;
        seen.ink = seen.text.is_empty ? seen.box
                                      : (Box){seen.box.x + seen.text.left, seen.box.y + seen.text.top, seen.text.width,
                                              seen.text.height};
        TRY(LIST_ADD(slide->ctx, &slide->shapes, seen));
    }
    return 0;
}

/* The edit that came before may have said so already, in its own words. */
static bool was_warned(const Inspection *slide, const Seen *seen) {
    const char *start = text_format(slide->ctx, "Slide %zu: the text of shape %s ", slide->number,
                                    text_or(xml_get(shape_identity(seen->shape), "id"), ""));
    for (const Warning *warning = slide->ctx->call->warnings; warning; warning = warning->next)
        if (text_equal(warning->code, "text_overflow") && text_starts(warning->message, start))
            return true;
    return false;
}

/* A word that is only a hair too wide may fit in the real font, and a letter or a digit alone cannot break. */
static bool has_long_word(const Inspection *slide, const Seen *seen) {
    double stored = text_share(xml_at(text_body(seen->shape), "a:bodyPr/a:normAutofit"), "fontScale", 1);
    Slice rest = slice_of(drawing_text(slide->ctx, seen->shape)), word;
    bool has_word = false;
    /* A text box as narrow as a letter is how people set a word in a column. */
    if (xml_boolean(xml_find(seen->shape, "p:cNvSpPr"), "txBox", false) &&
        length_points(seen->text.room_width) < 15 + 1.3 * seen->text.largest)
        return false;
    while (!has_word && word_next(&word, &rest))
        has_word = utf8_length(word) > 1;
    return has_word && text_measure(slide->metrics, &slide->styling, seen->shape, seen->box, stored * 0.98).splits_word;
}

static void inspect_text(const Inspection *slide, const Seen *seen) {
    const TextExtent *text = &seen->text;
    const char *where = inspection_place(slide, seen);
    /* Fonts differ a little from host to host, so half a line is let pass. A shape that follows its text is resized
     * only when someone types in it, but without a fill nothing shows of that. */
    bool follows =
        xml_is(text_autofit(&slide->styling, seen->shape), "a:spAutoFit") && !xml_at(seen->shape, "p:spPr/a:solidFill");
    /* In an ellipse or the like, text may pass its inner rectangle and still lie within the outline. */
    int64_t room = seen->is_turned ? text->room_height : seen->box.height;
    if (!follows && (double)(text->height - room) > text->largest * 0.6 * EMU_PER_POINT && !was_warned(slide, seen))
        check_report(slide->check, SEVERITY_WARNING, "text_overflow", where,
                     "Shorten it with set_text, which also shrinks it to fit, or enlarge the shape with set_shape.",
                     "The text needs %g pt of height, and its shape has %g.", length_points(text->height),
                     length_points(room));
    if (text_breaks_word(text) && has_long_word(slide, seen))
        check_report(slide->check, SEVERITY_WARNING, "broken_word", where,
                     "Widen the shape or give it a smaller font_size with set_shape, or use a shorter word.",
                     "A word is wider than the shape, and breaks in the middle.");
    if (text->smallest < SMALLEST_LEGIBLE && !text_in(shape_placeholder_type(seen->shape), "dt ftr sldNum"))
        check_report(slide->check, SEVERITY_WARNING, "tiny_text", where,
                     "Say less, or give it a larger font_size with set_shape.",
                     "The type is %.3g pt, too small to read in a room.", text->smallest);
    inspect_contrast(slide, seen);
}

static double kept_share(const XmlNode *edges, const char *first, const char *second) {
    const char *const sides[] = {xml_get(edges, first), xml_get(edges, second)};
    double kept = 1;
    for (size_t index = 0; index < COUNT(sides); index++)
        kept -= sides[index] ? strtod(sides[index], NULL) / (text_ends(sides[index], "%") ? 100 : 100000) : 0;
    return kept;
}

static int inspect_picture(const Inspection *slide, const Seen *seen) {
    const XmlNode *fill = xml_child(seen->shape, "p:blipFill"), *crop = xml_child(fill, "a:srcRect"),
                  *inset = xml_at(fill, "a:stretch/a:fillRect");
    Part *part;
    PartReader *reader;
    ImageInfo image = {0};
    BUFFER(head, slide->ctx);
    TRY(part_target(&part, slide->part, xml_get(xml_child(fill, "a:blip"), "r:embed")));
    if (!part || !xml_child(fill, "a:stretch") || xml_find(seen->shape, "a:videoFile") || seen->box.height <= 0 ||
        seen->box.width <= 0)
        return 0;
    TRY(part_reader_open(&reader, slide->ctx, part));
    for (size_t before = SIZE_MAX;
         before != head.size && head.size < MOST_HEADER_BYTES && !image_inspect(&image, buffer_slice(&head));) {
        before = head.size;
        TRY(part_reader_next(&head, reader));
    }
    /* A picture of a few pixels is a rule or a gradient, made to be stretched. */
    if (image.width < 16 || image.height < 16)
        return 0;
    Box frame = shape_turned_box(seen->shape, seen->box);
    double stretch = (double)frame.width * kept_share(inset, "l", "r") /
                     ((double)frame.height * kept_share(inset, "t", "b")) /
                     (image.width * kept_share(crop, "l", "r") / (image.height * kept_share(crop, "t", "b")));
    if (isfinite(stretch) && stretch > 0 && fmax(stretch, 1 / stretch) > 1.1)
        check_report(slide->check, SEVERITY_WARNING, "distorted_picture", inspection_place(slide, seen),
                     "Give it a width and a height in its own proportions with set_shape, or put it in again with "
                     "replace_picture.",
                     "The picture is stretched %s by %.0f%%.", stretch > 1 ? "sideways" : "upwards",
                     100 * (fmax(stretch, 1 / stretch) - 1));
    return 0;
}

/* An edit that makes such a table says so itself. */
static void inspect_table(const Inspection *slide, const Seen *seen) {
    bool splits_word = false;
    EACH_NAMED (row, xml_find(seen->shape, "a:tbl"), "a:tr")
        text_row_height(slide->metrics, &slide->styling, row, &splits_word);
    if (splits_word)
        check_report(slide->check, SEVERITY_WARNING, "broken_word", inspection_place(slide, seen),
                     "Show fewer columns, or change their widths or the type's size with set_table.",
                     "A word or a number is wider than its column, and breaks in two.");
}

static int inspect_shape(const Inspection *slide, const Seen *seen) {
    const XmlNode *shape = seen->shape, *identity = shape_identity(shape);
    const char *type = shape_placeholder_type(shape), *text = drawing_text(slide->ctx, shape);
    bool is_picture = xml_is(shape, "p:pic");
    if (*text)
        check_placeholders(slide->check, inspection_place(slide, seen), slice_of(text));
    if (!seen->text.is_empty)
        inspect_text(slide, seen);
    if (xml_is(shape, "p:graphicFrame") && !slide->check->touched_only)
        inspect_table(slide, seen);
    if (xml_is(shape, "p:graphicFrame"))
        TRY(inspect_chart(slide, seen));
    if (type && xml_is(shape, "p:sp") && seen->text.is_empty && !text_in(type, "dt ftr sldNum hdr") &&
        !xml_find(shape, "a:blip") && !xml_find(shape, "a14:m"))
        check_report(slide->check, SEVERITY_NOTE, "empty_placeholder", inspection_place(slide, seen),
                     "Fill it, or remove it with delete_shape.",
                     "The %s placeholder is empty. Its prompt shows in the editor, though not in a show.",
                     text_equal(type, "obj") ? "content" : text_brief(slide->ctx, type, 20));
    if ((is_picture || xml_find(shape, "c:chart") || xml_find(shape, "dgm:relIds")) &&
        text_is_empty(xml_get(identity, "descr")) && !xml_find(identity, "adec:decorative"))
        check_report(slide->check, SEVERITY_NOTE, "missing_alt_text", inspection_place(slide, seen),
                     "Say what it shows, with set_shape's alt.", "The %s has no alt text.",
                     is_picture ? "picture" : "graphic");
    return is_picture && !slide->check->touched_only ? inspect_picture(slide, seen) : 0;
}

int deck_check(Check *check) {
    Deck *deck;
    Metrics *metrics = metrics_new(check->ctx);
    SCRATCH(scratch, check->ctx);
    TRY(deck_open(&deck, check->package));
    EACH (entry, &deck->slides) {
        XmlNode *root;
        if (!entry->part || !check_wants(check, entry->part))
            continue;
        context_reset(&scratch);
        TRY(context_check(check->ctx));
        TRY(part_peek_xml(&root, &scratch, entry->part));
        Inspection slide = {.check = check,
                            .ctx = &scratch,
                            .metrics = metrics,
                            .part = entry->part,
                            .root = root,
                            .number = (size_t)(entry - deck->slides.items) + 1,
                            .bounds = deck_box(deck)};
        TRY(slide_styling(&slide.styling, deck, entry->part));
        if (xml_at(root, "p:clrMapOvr/a:overrideClrMapping"))
            slide.styling.color_map = xml_at(root, "p:clrMapOvr/a:overrideClrMapping");
        TRY(gather(&slide, xml_at(root, "p:cSld/p:spTree"), (Seen){0}));
        EACH (seen, &slide.shapes)
            TRY(inspect_shape(&slide, seen));
        inspect_places(&slide);
        inspect_lines(&slide);
        if (!check->touched_only)
            inspect_balance(&slide);
    }
    return 0;
}
