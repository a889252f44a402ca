/* Redacting what the walk has no rule for: the long tail of the formats, and their extensions.
 *
 * Most attributes there hold Office's own words and numbers, which must stay. So a pattern is tried only where people's
 * text is known to stand, and a plain text in the names that people give and wherever a value does not look like
 * markup. Since each occurrence is replaced alike, a style's id or a font's name still fits its uses. */
#include "privacy/redact/redactor.h"

#include "text/spots.h"

typedef enum Treatment {
    IS_MARKUP,
    IS_DOUBTFUL,
    IS_LABEL,
    IS_NAMESPACE,
    IS_TEXT,
    IS_KEY,
    IS_NAME,
    IS_SHEET,
    IS_FORMULA,
    IS_FORMAT,
    IS_NUMBER
} Treatment;

/* The first that fits. Attributes go by their local names; "." is an element's own text, and NULL stands for any. */
static const struct {
    const char *elements, *attributes;
    Treatment treatment;
} treatments[] = {
    {"a:gd w:compatSetting w:lsdException w:docPartGallery w:gallery x:metadataType x:futureMetadata p:attrName "
     "a:tableStyleId ep:AppVersion w:binData",
     NULL, IS_MARKUP},
    {NULL, "Ignorable Requires Type ObjectType DrawAspect ProgID progId xpath ShapeID", IS_MARKUP},
    {NULL, "uri prefixMappings namespaceUri namespaceuri Namespace SelectionNamespaces targetNamespace", IS_NAMESPACE},
    {"w:attachedSchema", "val", IS_NAMESPACE},
    {"x:worksheetSource x:rangeSet x:dataRef", "sheet", IS_SHEET},
    {"x:sheetName", "val", IS_SHEET},
    {"x:worksheetSource x:rangeSet x:dataRef x14:slicerCacheDefinition x15:timelineCacheDefinition x:queryTable",
     "name", IS_NAME},
    {NULL, "cache codeName", IS_NAME},
    {"x:pivotField x:item x:queryTableField x14:pivotTable x14:slicer x15:timeline", "name n", IS_KEY},
    {NULL, "sourceName uniqueName", IS_KEY},
    {"cx:f cx:nf c15:f c15:sqref xv:FmlaLink xv:FmlaRange xv:FmlaTxbx", ".", IS_FORMULA},
    {NULL, "formula refersTo textlink linkedCell listFillRange fmlaLink fmlaRange fmlaTxbx", IS_FORMULA},
    {NULL, "formatCode", IS_FORMAT},
    {"c:formatCode", ".", IS_FORMAT},
    {"x:t w:t w:delText a:t div font vt:bstr cp:contentStatus dc:identifier ep:Template ep:HyperlinkBase c:name", ".",
     IS_TEXT},
    {"w:default w:lvlText w:query w:connectString x:inputCells x14:item", "val", IS_TEXT},
    {NULL,
     "descr title caption displayName tooltip comment author userName user refreshedBy alt description prompt ed href "
     "dataCaption grandTotalCaption rowHeaderCaption colHeaderCaption subtotalCaption connection command url "
     "sourceFile "
     "stringValue1 stringValue2 userId",
     IS_TEXT},
    {"x:customWorkbookView x:scenario x:connection x:protectedRange x:userInfo", "name", IS_TEXT},
    {"c:v cx:pt x:v", ".", IS_NUMBER},
    {"x:n", "v", IS_NUMBER},
    {"dgm:layoutNode dgm:forEach dgm:choose dgm:if dgm:else dgm:styleLbl w:smartTagType", "name", IS_DOUBTFUL},
    {NULL,
     "name Name styleId styleName matchingName typeface ascii hAnsi eastAsia cs altText initials tag text macro help "
     "statusBar customMenu defaultTableStyle defaultPivotStyle dataCellStyle headerRowCellStyle totalsRowCellStyle "
     "allCaption errorCaption missingCaption odcFile localConnection destinationFile editPage post ddeTopic "
     "docLocation linkTarget mdx",
     IS_LABEL},
    {"w:name w:aliases w:altName w:basedOn w:next w:link w:pStyle w:rStyle w:tblStyle w:numStyleLink w:styleLink "
     "w:clickAndTypeStyle w:defaultTableStyle w:docPart w:description w:mailSubject w:table w:udl w:addressFieldName "
     "w:mappedName w:attr w:entryMacro w:exitMacro w:title x:name x:rFont",
     "val", IS_LABEL},
};

static const char *local_name(const char *name) {
    return text_after_last(text_after_last(name, '}'), ':');
}

static bool is_walked(const XmlNode *node, const char *attribute) {
    for (const SpotRule *rule = spot_rules; rule->element; rule++)
        if (xml_is(node, rule->element) && (attribute ? text_equal(rule->attribute, attribute) : !rule->attribute))
            return true;
    return false;
}

static Treatment treatment_of(const XmlNode *node, const char *attribute) {
    const XmlNode *cache = node->parent->parent;
    bool is_number =
        xml_is(node, "x:v") ? !xml_get(node->parent, "t") : xml_is_any(cache, "c:numCache c:numLit cx:numDim");
    if (text_starts(attribute, "xmlns"))
        return IS_NAMESPACE;
    if ((is_walked(node, attribute) && !is_number) || text_starts(attribute, "r:") || text_starts(attribute, "xsi:") ||
        xml_get(node, "builtinId"))
        return IS_MARKUP;
    if (xml_is(node->parent, "w:ffData") && xml_is(node, "w:name"))
        return IS_NAME;
    for (size_t index = 0; index < COUNT(treatments); index++)
        if ((!treatments[index].elements || xml_is_any(node, treatments[index].elements)) &&
            (!treatments[index].attributes ||
             text_in(attribute ? local_name(attribute) : ".", treatments[index].attributes)))
            return treatments[index].treatment;
    return IS_DOUBTFUL;
}

/* Keywords and styles start with a small letter. Numbers, colours, cells, ids and hashes have no words. */
static bool looks_like_markup(const char *value) {
    enum { SHORTEST_HASH = 20 };
    bool has_space = strchr(value, ' '), has_digit = strpbrk(value, "0123456789"),
         has_small = strpbrk(value, "abcdefghijklmnopqrstuvwxyz");
    if (*value >= 'a' && *value <= 'z')
        return !has_space || has_digit;
    if (!value[strspn(value, "0123456789ABCDEF{}-:., ")])
        return true;
    return (uint8_t)*value < 0x80 && has_digit && (!has_small || (!has_space && strlen(value) >= SHORTEST_HASH));
}

/* Such as TableStyleMedium2, which no file defines. */
static bool is_built_in_table_style(const char *name) {
    return (text_starts(name, "TableStyle") || text_starts(name, "PivotStyle")) && is_digit(name[strlen(name) - 1]);
}

static bool is_private_namespace(Slice text) {
    static const char *const owners[] = {
        "schemas.microsoft.com/", "schemas-microsoft-com", "openxmlformats.org/", "//purl.", "www.w3.org/",
        "libreoffice.org/"};
    for (size_t index = 0; index < COUNT(owners); index++)
        if (slice_contains(text, owners[index]))
            return false;
    return !slice_contains(text, "xmlns") && !slice_starts(text, "{");
}

/* One namespace, or several in quotes. Those of a company's own XML have its name. */
static const char *redact_namespaces(Redactor *redactor, const char *value) {
    BUFFER(all, redactor->ctx);
    bool has_changed = false;
    for (Slice rest = slice_of(redactor->has_patterns ? "" : value), piece; slice_split(&piece, &rest, '\'');) {
        const char *changed =
            is_private_namespace(piece) ? redact_string(redactor, slice_copy(redactor->ctx, piece), AS_ADDRESS) : NULL;
        buffer_add(&all, piece.data > value ? "'" : "");
        buffer_append(&all, changed ? slice_of(changed) : piece);
        has_changed |= changed != NULL;
    }
    return has_changed ? buffer_keep(&all, redactor->ctx) : NULL;
}

static const char *redact_value(Redactor *redactor, Treatment treatment, const char *value, bool is_attribute) {
    switch (treatment) {
    case IS_DOUBTFUL:
        if (redactor->has_patterns ||
            (is_attribute ? looks_like_markup(value) : !value[strspn(value, "0123456789-+.,:TZ \n")]))
            return NULL;
        return redact_string(redactor, value, AS_QUOTED);
    case IS_LABEL:
        return redactor->has_patterns || is_built_in_table_style(value) ? NULL : redact_string(redactor, value, AS_KEY);
    case IS_NAMESPACE:
        return redact_namespaces(redactor, value);
    case IS_TEXT:
        return redact_string(redactor, value, AS_TEXT);
    case IS_KEY:
        return redact_string(redactor, value, AS_KEY);
    case IS_NAME:
        return redact_string(redactor, value, AS_IDENTIFIER);
    case IS_SHEET:
        return redact_string(redactor, value, AS_SHEET);
    case IS_FORMULA:
        return redact_formula(redactor, value);
    case IS_FORMAT:
        return redact_number_format(redactor, value);
    default:
        return NULL;
    }
}

/* A number has no stand-in. A chart's or a linked workbook's copy goes; one that a pivot table counts by must stay. */
static void redact_number(Redactor *redactor, XmlNode *node, const char *value) {
    if (!redactor_find(redactor, slice_of(value), AS_TEXT) || xml_is(node, "x:n"))
        return;
    xml_set_text(redactor->ctx, node, "");
    xml_rename(xml_is(node, "cx:pt") ? node : node->parent, "gone");
}

static void redact_attributes(Redactor *redactor, XmlNode *node, const Map *own_styles) {
    for (const XmlAttribute *item = node->attributes; item && !redactor->status; item = item->next) {
        if (text_in(item->name, "o:gfxdata equationxml")) {
            redactor->status = redact_shape_copy(redactor, node, item);
            continue;
        }
        const char *encoded = redact_encoded(redactor, item->value);
        if (encoded) {
            xml_set(redactor->ctx, node, item->name, encoded);
            continue;
        }
        bool may_match =
            redactor->has_patterns || strchr(item->value, '\'') || redactor_sees(redactor, slice_of(item->value));
        if (!may_match || (text_in(item->name, "w:val w:styleId") && map_get(own_styles, item->value)))
            continue;
        Treatment treatment = treatment_of(node, item->name);
        const char *changed = redact_value(redactor, treatment, item->value, true);
        if (treatment == IS_NUMBER)
            redact_number(redactor, node, item->value);
        if (changed && text_starts(item->name, "xmlns"))
            xml_change_namespace(redactor->ctx, node, item->value, changed);
        if (changed)
            xml_set(redactor->ctx, node, item->name, changed);
    }
}

static void redact_children(Redactor *redactor, XmlNode *parent, const Map *own_styles) {
    for (XmlNode *node = parent->first, *next; node && !redactor->status; node = next) {
        next = node->next;
        if (xml_is(node, "w:fldData")) {
            redactor->status = redact_field_data(redactor, node);
        } else if (xml_is_element(node)) {
            redact_attributes(redactor, node, own_styles);
            const char *encoded = xml_child(node, NULL) || xml_is_any(node, "w:t w:delText a:t x:t x:v c:v")
                                      ? NULL
                                      : redact_encoded(redactor, xml_text(node));
            if (encoded)
                xml_set_text(redactor->ctx, node, encoded);
            redact_children(redactor, node, own_styles);
            if (xml_is(node, "gone"))
                xml_remove(node);
        } else if (!xml_is(node, "#text")) {
            if (redactor_find(redactor, slice_of(node->text), AS_TEXT))
                xml_remove(node);
        } else if (xml_is_element(parent) &&
                   (redactor->has_patterns || redactor_sees(redactor, slice_of(node->text)))) {
            Treatment treatment = treatment_of(parent, NULL);
            const char *changed = redact_value(redactor, treatment, node->text, false);
            if (treatment == IS_NUMBER)
                redact_number(redactor, parent, node->text);
            if (!changed)
                continue;
            xml_insert_before(node, xml_new(redactor->ctx, "holder"));
            xml_set_text(redactor->ctx, node->previous, changed);
            xml_unwrap(node->previous);
            xml_remove(node);
        }
    }
}

int redact_markup(Redactor *redactor, XmlNode *root, const Map *own_styles) {
    redact_children(redactor, root->parent, own_styles);
    return redactor->status ? redactor->status : context_check(redactor->ctx);
}
