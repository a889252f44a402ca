#include "xlsx/objects/spills.h"

#include "text/xstring.h"
#include "xlsx/names.h"
#include "xlsx/structure/shift.h"

int spill_collapse(Sheet *sheet, Range range) {
    Workbook *book = sheet->book;
    TRY(LIST_ADD(book->ctx, &sheet->former_spills, ((FormerSpill){range, book->shifts.count})));
    return sheet_collapse_array(sheet, range);
}

/* Gives those that were cut back their former cells, which have shifted as the charts' references have. */
static int recall_sizes(Workbook *book, SpillList *spills) {
    SCRATCH(scratch, book->ctx);
    Map by_place = {0};
    EACH (spill, spills)
        if (spill->sheet->former_spills.count)
            TRY(map_put(&scratch, &by_place, place_text(&scratch, spill->sheet->name, spill->old), spill));
    EACH (home, &book->sheets) {
        size_t kept = 0;
        EACH (former, &(*home)->former_spills) {
            Sheet *sheet = *home;
            Range range = former->range;
            bool is_there = true;
            for (size_t index = former->shifts; is_there && index < book->shifts.count; index++)
                is_there = shift_range(book->shifts.items[index], &sheet, &range);
            Spill *spill =
                is_there ? map_get(&by_place, place_text(&scratch, sheet->name, range_of(range.first))) : NULL;
            if (spill)
                *spill = (Spill){sheet, range, spill->now, true};
            else if (is_there)
                (*home)->former_spills.items[kept++] = *former;
        }
        (*home)->former_spills.count = kept;
    }
    return 0;
}

typedef enum Course { COURSE_UNKNOWN, COURSE_DOWN, COURSE_ACROSS } Course;

/* Which way a series runs. One of a single point has its name above it, or else beside it. */
static Course course_of(Context *scratch, Workbook *book, const XmlNode *formula, Range own) {
    const XmlNode *series = xml_ancestor(formula, "c:ser"),
                  *data = xml_child(series, "c:val") ? xml_child(series, "c:val") : xml_child(series, "c:yVal");
    Range values = own, name;
    const Sheet *sheet = reference_cells(&values, scratch, book, NULL, xml_at(data, "c:numRef/c:f"));
    if (!range_is_cell(values))
        return range_height(values) > 1 ? COURSE_DOWN : COURSE_ACROSS;
    if (!sheet || reference_cells(&name, scratch, book, NULL, xml_at(series, "c:tx/c:strRef/c:f")) != sheet)
        return COURSE_UNKNOWN;
    if (name.first.column == values.first.column)
        return COURSE_DOWN;
    return name.first.row == values.first.row ? COURSE_ACROSS : COURSE_UNKNOWN;
}

static bool fit(Range *range, const Spill *spill, bool sideways) {
    uint32_t *last = along(&range->last, sideways), wanted = line_of(spill->now.last, sideways);
    if (!range_overlaps(*range, spill->old) || line_of(range->first, sideways) > line_of(spill->old.first, sideways) ||
        *last != line_of(spill->old.last, sideways) || *last == wanted)
        return false;
    *last = wanted;
    return true;
}

static void follow(Workbook *book, XmlNode *formula, const SpillList *spills) {
    SCRATCH(scratch, book->ctx);
    Range range;
    const Sheet *sheet = reference_cells(&range, &scratch, book, NULL, formula);
    if (!sheet)
        return;
    Course course = course_of(&scratch, book, formula, range);
    EACH (spill, spills) {
        bool sideways = course == COURSE_UNKNOWN ? range_height(spill->now) == 1 : course == COURSE_ACROSS;
        if (spill->was_sized && spill->sheet == sheet && fit(&range, spill, sideways)) {
            xml_set_text(book->ctx, formula, xstring_stored(&scratch, fixed_reference(&scratch, sheet, range)));
            return;
        }
    }
}

/* Titles and names are cells of their own. */
static bool reads_points(const XmlNode *node) {
    if (xml_is(node, "cx:f"))
        return xml_is_any(node->parent, "cx:numDim cx:strDim");
    if (xml_is(node, "c15:f"))
        return xml_is(node->parent, "c15:datalabelsRange");
    return xml_is(node, "c:f") &&
           xml_is_any(node->parent->parent, "c:cat c:val c:xVal c:yVal c:bubbleSize c:plus c:minus");
}

int charts_follow_spills(Workbook *book, SpillList *spills) {
    TRY(recall_sizes(book, spills));
    EACH (part, &book->package->parts) {
        XmlNode *root;
        if (!spills->count || (*part)->removed ||
            (!text_ends(part_content_type(*part), "drawingml.chart+xml") &&
             !text_ends(part_content_type(*part), "chartex+xml")))
            continue;
        TRY(part_xml(&root, *part));
        EACH_BELOW (node, root, NULL)
            if (reads_points(node))
                follow(book, node, spills);
    }
    return context_check(book->ctx);
}
