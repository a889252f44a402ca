/* Blanking the pictures that lay in cells which have gone. Every entry keeps its position, so no sheet changes.
 *
 * A cell's vm counts in the metadata's valueMetadata, which points through its futureMetadata at a rich value. That
 * holds the position of a relationship to the picture (MS-XLSX, "Rich Data"). */
#include "privacy/cell_pictures.h"

#include "base/number.h"
#include "privacy/contents.h"

/* A picture that several values share has the greatest of their uses. */
typedef enum Use { USE_UNKNOWN, USE_LOST, USE_SHOWN } Use;

typedef struct RichData {
    Context *ctx;
    Part *picture_list;
    NodeList types, marks, blocks, values, structures, pictures;
    bool *is_marked;                /* For each of `marks`: a cell has it. */
    Use *value_uses, *picture_uses; /* For each of `values`, and of `pictures`. */
} RichData;

static int list_entries(NodeList *out, Context *ctx, const XmlNode *parent) {
    EACH_CHILD (child, parent)
        TRY(LIST_ADD(ctx, out, child));
    return 0;
}

static XmlNode *entry_at(const NodeList *entries, int64_t index) {
    return index >= 0 && (uint64_t)index < entries->count ? entries->items[index] : NULL;
}

static int read_tables(RichData *data, Part *main) {
    XmlNode *metadata, *values, *structures, *pictures;
    Context *ctx = data->ctx;
    TRY(part_related_xml(&metadata, main, "sheetMetadata"));
    TRY(part_related_xml(&values, main, "rdRichValue"));
    TRY(part_related_xml(&structures, main, "rdRichValueStructure"));
    TRY(part_xml(&pictures, data->picture_list));
    TRY(list_entries(&data->types, ctx, xml_child(metadata, "x:metadataTypes")));
    TRY(list_entries(&data->marks, ctx, xml_child(metadata, "x:valueMetadata")));
    TRY(list_entries(&data->blocks, ctx, xml_child_with(metadata, "x:futureMetadata", "name", "XLRICHVALUE")));
    TRY(list_entries(&data->values, ctx, values));
    TRY(list_entries(&data->structures, ctx, structures));
    TRY(list_entries(&data->pictures, ctx, pictures));
    NEED(data->is_marked = NEW_ARRAY(ctx, bool, data->marks.count + 1));
    NEED(data->value_uses = NEW_ARRAY(ctx, Use, data->values.count + 1));
    NEED(data->picture_uses = NEW_ARRAY(ctx, Use, data->pictures.count + 1));
    return 0;
}

static int note_marks(RichData *data, Part *sheet) {
    SCRATCH(stream, data->ctx);
    SCRATCH(scratch, data->ctx);
    Records *records;
    Row row = {0};
    int64_t mark;
    TRY(records_open(&records, &stream, sheet, "sheetData"));
    for (;;) {
        context_reset(&scratch);
        TRY(row_next(&row, &scratch, records, row.number));
        if (!row.number)
            return 0;
        EACH (cell, &row.cells)
            if (integer_parse(&mark, attributes_get(cell->attributes, "vm")) && mark > 0 &&
                entry_at(&data->marks, mark - 1))
                data->is_marked[mark - 1] = true;
    }
}

static void note_values(RichData *data, size_t mark) {
    EACH_CHILD (record, data->marks.items[mark]) {
        if (!text_equal(xml_get(entry_at(&data->types, xml_integer(record, "t", 0) - 1), "name"), "XLRICHVALUE"))
            continue;
        const XmlNode *block = entry_at(&data->blocks, xml_integer(record, "v", -1));
        int64_t value = xml_integer(xml_child(xml_at(block, "x:extLst/x:ext"), NULL), "i", -1);
        if (entry_at(&data->values, value) && data->value_uses[value] != USE_SHOWN)
            data->value_uses[value] = data->is_marked[mark] ? USE_SHOWN : USE_LOST;
    }
}

/* A value that no mark leads to lies inside another one, and is taken to be shown. A lost one loses its alt text. */
static void note_picture(RichData *data, size_t index, Context *lasting) {
    const XmlNode *value = data->values.items[index];
    const XmlNode *structure = entry_at(&data->structures, xml_integer(value, "s", -1)),
                  *key = xml_child(structure, NULL);
    bool is_lost = data->value_uses[index] == USE_LOST && text_equal(xml_get(structure, "t"), "_localImage");
    EACH_CHILD (field, value) {
        if (!text_equal(xml_local(field), "v"))
            continue;
        int64_t picture = integer_or(xml_text(field), -1);
        if (text_starts(xml_get(key, "n"), "_rvRel:") && entry_at(&data->pictures, picture) &&
            data->picture_uses[picture] != USE_SHOWN)
            data->picture_uses[picture] = is_lost ? USE_LOST : USE_SHOWN;
        if (is_lost && text_equal(xml_get(key, "t"), "s") && *xml_text(field))
            xml_set_text(lasting, field, "");
        key = xml_next(key, NULL);
    }
}

/* A drawing may show the same part, so it is cut off and not written over. */
static int blank_pictures(const RichData *data) {
    static const char name[] = "xl/media/blank.png";
    Package *package = data->picture_list->package;
    Map shown = {0};
    for (size_t index = 0; index < data->pictures.count; index++)
        if (data->picture_uses[index] != USE_LOST)
            TRY(map_put(data->ctx, &shown, text_or(xml_get(data->pictures.items[index], "r:id"), ""), package));
    for (size_t index = 0; index < data->pictures.count; index++) {
        const char *id = text_or(xml_get(data->pictures.items[index], "r:id"), "");
        Relationship *link;
        TRY(part_relationship(&link, data->picture_list, id));
        Part *blank = package_find(package, name);
        if (!link || !link->part || link->part == blank || map_get(&shown, id))
            continue;
        if (!blank) {
            TRY(package_add(&blank, package, name, "image/png"));
            TRY(package_blank_thumbnail(package, blank));
        }
        part_relink(data->picture_list, link, blank);
    }
    return 0;
}

int workbook_sweep_cell_pictures(Workbook *book) {
    SCRATCH(scratch, book->ctx);
    RichData data = {.ctx = &scratch};
    TRY(part_related(&data.picture_list, book->package->main, "richValueRel"));
    if (!data.picture_list)
        return 0;
    TRY(read_tables(&data, book->package->main));
    EACH (sheet, &book->sheets)
        if ((*sheet)->has_cells)
            TRY(note_marks(&data, (*sheet)->part));
    for (size_t mark = 0; mark < data.marks.count; mark++)
        note_values(&data, mark);
    for (size_t index = 0; index < data.values.count; index++)
        note_picture(&data, index, book->ctx);
    return blank_pictures(&data);
}
