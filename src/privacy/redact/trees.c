/* Redacting a package's XML: every place that the walk knows, each by the rules of what it is, and then the rest. */
#include "privacy/redact/redactor.h"

#include "text/walk.h"

typedef struct Pass {
    Redactor *redactor;
    TextForm cells;
} Pass;

/* By the walk's noun for a place. Any other holds plain text. */
static const struct {
    const char *noun;
    TextForm form;
} forms[] = {
    {"bookmark", AS_IDENTIFIER},
    {"defined name", AS_IDENTIFIER},
    {"name of a table", AS_IDENTIFIER},
    {"name of a sheet", AS_SHEET},
    {"column of a table", AS_KEY},
    {"name in a pivot table", AS_KEY},
    {"pivot cache", AS_KEY},
    {"option", AS_KEY},
};

static TextForm form_of(const Pass *pass, const Spot *spot) {
    for (size_t index = 0; index < COUNT(forms); index++)
        if (text_ends(spot->noun, forms[index].noun))
            return forms[index].form;
    if (spot->kind == SPOT_LABEL || xml_is(spot->node, "op:property"))
        return AS_KEY;
    return xml_is_any(spot->node, "x:si x:is x:filter x:customFilter x:cfRule x:v") ? pass->cells : AS_TEXT;
}

static const char *redact_place(const Pass *pass, const Spot *spot) {
    Redactor *redactor = pass->redactor;
    /* These are redacted whole, across their elements; and the author "tc=…" is the id of a threaded comment. */
    if (xml_is_any(spot->node, "w:instrText w:delInstrText m:t") ||
        (xml_is(spot->node, "x:author") && text_starts(spot->text, "tc=")))
        return NULL;
    if (xml_is(spot->node, "w:fldSimple"))
        return redact_instruction(redactor, spot->text);
    if (spot->kind == SPOT_CODE)
        return redact_formula(redactor, spot->text);
    if (spot->kind == SPOT_ADDRESS)
        return redact_address(redactor, spot->text);
    if (spot->kind == SPOT_NAME && text_starts(spot->text, "_xl"))
        return NULL;
    return redact_string(redactor, spot->text, form_of(pass, spot));
}

static int redact_spot(Walk *walk, Spot *spot) {
    const Pass *pass = walk->payload;
    if (spot->is_passage)
        return redact_passage(pass->redactor, spot->node, spot->options, form_of(pass, spot));
    spot->text = text_or(redact_place(pass, spot), spot->text);
    return pass->redactor->status;
}

/* The walk leaves out addresses that lead to a place in the file, and those of parts that are no trees. */
static int redact_addresses(Redactor *redactor, Part *part) {
    TRY(part_load_relationships(part));
    EACH (link, &part->relationships) {
        const char *target = (*link)->target, *changed = NULL;
        if (*target == '#' && (changed = redact_formula(redactor, target + 1)) != NULL)
            changed = text_format(redactor->ctx, "#%s", changed);
        else if (*target != '#' && ((*link)->external || text_equal((*link)->kind, "hyperlink")))
            changed = redact_address(redactor, target);
        if (changed)
            TRY(part_readdress(part, *link, changed));
    }
    return redactor->status;
}

static int list_own_styles(Map *out, const Contents *contents) {
    XmlNode *styles;
    TRY(part_related_xml(&styles, contents->package->main, "styles"));
    EACH_NAMED (style, styles, "w:style") {
        if (xml_boolean(style, "w:customStyle", false))
            continue;
        TRY(map_put(contents->ctx, out, text_or(xml_get(style, "w:styleId"), ""), style));
        TRY(map_put(contents->ctx, out, text_or(xml_get(xml_child(style, "w:name"), "w:val"), ""), style));
    }
    return 0;
}

/* Names come first, so that a formula or a field can tell a call of one from a word of Office's own. */
static int walk_trees(Pass *pass, Contents *contents, unsigned kinds) {
    Redactor *redactor = pass->redactor;
    const char *outer = redactor->part;
    Walk walk;
    TRY(walk_open(&walk, contents->ctx, kinds, redact_spot, pass));
    EACH (part, &contents->others) /* Of these, the walk goes into imported web pages and the like. */
        if (text_starts(part_content_type(*part), "application/vnd.openxmlformats"))
            TRY(walk_skip(&walk, *part));
    EACH (tree, &contents->trees) {
        redactor->part = text_format(contents->ctx, "%s%s", outer, tree->part->name);
        TRY(redact_addresses(redactor, tree->part));
        TRY(tree->root == tree->part->root ? walk_part(&walk, tree->part) : walk_tree(&walk, tree->part, tree->root));
    }
    redactor->part = outer;
    return 0;
}

static void redact_bound_date(Redactor *redactor, Contents *contents, const char *day) {
    EACH (tree, &contents->trees) {
        bool is_data = strstr(tree->part->name, "customXml/") || strstr(tree->part->name, "docProps/");
        /* No control can be bound to the file's own dates, which must stay dates. */
        EACH_BELOW (data, is_data ? tree->root : NULL, NULL)
            if (xml_is_element(data) && !xml_child(data, NULL) && text_starts(xml_text(data), day) &&
                !xml_is_any(data, "dcterms:created dcterms:modified cp:lastPrinted vt:filetime"))
                xml_set_text(contents->ctx, data, redactor->stand_ins[AS_TEXT]);
    }
}

/* A date picker holds what it shows a second time as an ISO date, and so does the data that it is bound to. */
static void redact_picked_dates(Redactor *redactor, Contents *contents, XmlNode *root) {
    BUFFER(shown, contents->ctx);
    EACH_BELOW (control, redactor->is_searching ? NULL : root, "w:sdt") {
        XmlNode *picker = xml_at(control, "w:sdtPr/w:date"), *binding = xml_at(control, "w:sdtPr/w:dataBinding");
        const char *date = xml_get(picker, "w:fullDate");
        if (text_is_empty(date))
            continue;
        shown.size = 0;
        EACH_BELOW (text, control, NULL)
            if (xml_is_any(text, "w:t w:delText"))
                buffer_add(&shown, xml_text(text));
        if (!redactor_sees(redactor, buffer_slice(&shown)))
            continue;
        if (binding)
            redact_bound_date(redactor, contents, text_format(contents->ctx, "%.10s", date));
        xml_remove(binding);
        xml_set(contents->ctx, picker, "w:fullDate", NULL);
    }
}

int redact_trees(Redactor *redactor, Contents *contents, TextForm cells) {
    const char *outer = redactor->part;
    Pass pass = {redactor, cells};
    Map own_styles = {0};
    TRY(list_own_styles(&own_styles, contents));
    EACH (tree, &contents->trees)
        redact_picked_dates(redactor, contents, tree->root);
    TRY(walk_trees(&pass, contents, SPOT_NAME));
    TRY(walk_trees(&pass, contents, SPOTS_ALL & ~(unsigned)(SPOT_NAME | SPOT_EMBEDDED | SPOT_OPAQUE)));
    EACH (tree, &contents->trees) {
        redactor->part = text_format(contents->ctx, "%s%s", outer, tree->part->name);
        TRY(redact_fields_and_equations(redactor, tree->root));
        TRY(redact_chart_figures(redactor, tree->part, tree->root, outer));
        TRY(redact_markup(redactor, tree->root, &own_styles));
    }
    redactor->part = outer;
    return redact_addresses(redactor, contents->package->root);
}
