/* The walk: down each tree by the rules of spots.c, and from there into the parts that it uses. */
#include "text/imported.h"
#include "text/spots.h"
#include "text/xstring.h"

#include <strings.h>

enum { DEEPEST_PACKAGE = 4 };

/* A chart's label that has been visited, for the series that repeat it. */
typedef struct Label {
    const char *after; /* NULL if it stays. */
} Label;

static int walk_node(Walk *walk, XmlNode *node);

Scribes scribes_new(Context *ctx) {
    return (Scribes){.drawing = drawing_scribe(ctx), .sheet = sheet_scribe(ctx)};
}

Scribe *scribe_of(Scribes *scribes, const Spot *spot) {
    if (!spot->is_passage || xml_is(spot->node, "a:p") || xml_is(spot->node->parent, "a:p"))
        return &scribes->drawing;
    if (text_starts(spot->node->name, "x:"))
        return &scribes->sheet;
    return spot->is_imported ? &scribes->imported : &scribes->word;
}

bool spot_is_prompt(const Spot *spot) {
    const XmlNode *shape = xml_ancestor(spot->node, "p:sp"), *placeholder = xml_at(shape, "p:nvSpPr/p:nvPr/p:ph");
    return placeholder && !text_in(xml_get(placeholder, "type"), "ftr hdr") && !xml_ancestor(shape, "p:sld") &&
           !xml_ancestor(shape, "p:notes");
}

int spot_read(Passage *passage, const Spot *spot, unsigned options) {
    passage->styles = spot->styles;
    passage->font = spot->font;
    return passage_read(passage, spot->node, spot->options | options);
}

int spot_plain_text(const char **out, Context *ctx, const Spot *spot) {
    *out = spot->text;
    if (!spot->is_passage)
        return 0;
    PASSAGE(passage, ctx);
    BUFFER(text, ctx);
    TRY(spot_read(&passage, spot, 0));
    passage_add_plain(&text, &passage);
    *out = buffer_keep(&text, ctx);
    return 0;
}

int walk_open(Walk *out, Context *ctx, unsigned kinds, SpotVisitor visit, void *payload) {
    *out = (Walk){ctx, kinds, visit, payload, .depth = 0};
    out->rules = (Map){out->rule_room, 0, COUNT(out->rule_room)};
    for (const SpotRule *rule = spot_rules; rule->element; rule++)
        if (rule == spot_rules || !text_equal(rule->element, rule[-1].element))
            TRY(map_put(ctx, &out->rules, rule->element, rule));
    return 0;
}

static Slice key_of(const void *const *pointer) {
    return (Slice){(const char *)pointer, sizeof *pointer};
}

static bool has_visited(const Walk *walk, const void *thing) {
    return map_find(&walk->visited, key_of(&thing));
}

static int note_visit(Walk *walk, const void *thing) {
    return map_store(walk->ctx, &walk->visited, slice_keep(walk->ctx, key_of(&thing)), thing);
}

int walk_skip(Walk *walk, Part *part) {
    return part ? note_visit(walk, part) : 0;
}

static Spot spot_at(const Walk *walk, XmlNode *node, SpotKind kind, const char *noun) {
    Spot spot = walk->around;
    spot.kind = kind;
    spot.noun = noun && spot.is_imported ? text_format(walk->ctx, "%s, %s", spot.noun, noun) : text_or(noun, spot.noun);
    spot.node = node;
    spot.styles = spot.is_imported ? spot.styles : walk->styles;
    spot.font = walk->font;
    spot.anchor = spot.anchor ? spot.anchor : node;
    return spot;
}

/* Gives the new text, or NULL if it stays. */
static int visit_text(const char **changed, Walk *walk, Spot spot, const char *text) {
    *changed = NULL;
    spot.text = text;
    if (*text)
        TRY(walk->visit(walk, &spot));
    *changed = text_equal(spot.text, text) ? NULL : spot.text;
    return 0;
}

/* The size of the code at an ampersand: &P, &12, &"Font,Bold" or &KFF0000. */
static size_t code_size(const char *at) {
    if (at[1] == '"')
        return strnlen(at, strcspn(at + 2, "\"") + 3);
    return strnlen(at, at[1] == 'K' ? 8 : MAX(strspn(at + 1, "0123456789"), 1) + 1);
}

/* Each stretch between the codes is a text, in which an ampersand is doubled. */
static int visit_coded(const char **out, Walk *walk, Spot spot, const char *stored) {
    BUFFER(whole, walk->ctx);
    BUFFER(plain, walk->ctx);
    bool follows_size = false;
    for (const char *at = stored, *changed;;) {
        if (*at && (*at != '&' || at[1] == '&')) {
            buffer_put(&plain, *at);
            at += *at == '&' ? 2 : 1;
            continue;
        }
        TRY(visit_text(&changed, walk, spot, buffer_text(&plain)));
        buffer_add(&whole, follows_size && changed && is_digit(*changed) ? " " : "");
        for (const char *text = text_or(changed, buffer_text(&plain)); *text; text++)
            buffer_repeat(&whole, *text, *text == '&' ? 2 : 1);
        plain.size = 0;
        if (!*at)
            break;
        follows_size = is_digit(at[1]);
        buffer_append(&whole, (Slice){at, code_size(at)});
        at += code_size(at);
    }
    *out = slice_is(buffer_slice(&whole), stored) ? NULL : buffer_keep(&whole, walk->ctx);
    return 0;
}

/* Each series repeats the categories, which are visited once. */
static int visit_label(Walk *walk, Spot spot) {
    Context *ctx = walk->ctx;
    const XmlNode *point = spot.node->parent, *cache = point->parent;
    if (xml_is_any(cache, "c:numCache c:numLit cx:numDim"))
        return 0;
    const char *cells = xml_text(xml_child(xml_is(cache, "c:lvl") ? NULL : cache->parent, "c:f")), *changed;
    const char *key = text_format(ctx, "%s %s %s %s", spot.part->name, cells, text_or(xml_get(point, "idx"), ""),
                                  xml_text(spot.node));
    Label *label = map_get(&walk->visited, key);
    if (!label) {
        NEED(label = NEW(ctx, Label));
        TRY(visit_text(&changed, walk, spot, xstring_text(ctx, xml_text(spot.node))));
        label->after = changed ? text_copy(ctx, xstring_stored(ctx, changed)) : NULL;
        TRY(map_put(ctx, &walk->visited, key, label));
    }
    if (!label->after)
        return 0;
    xml_set_text(ctx, spot.node, label->after);
    return spot.is_imported ? 0 : LIST_ADD(ctx, &walk->changed_labels, spot);
}

/* A target's line is named "Goal (120)". The figure is its value, so only a walk through data meets it. */
static int visit_trendline(Walk *walk, Spot spot) {
    Context *ctx = walk->ctx;
    if (!xml_is(spot.node->parent, "c:trendline"))
        return 0;
    const char *name = xstring_text(ctx, xml_text(spot.node)), *figure = name + strlen(name), *changed;
    if (!(walk->kinds & SPOT_DATA) &&
        text_equal(xml_get(xml_find(spot.node->parent->parent, "q:role"), "name"), "target"))
        for (const char *at = strstr(name, " ("); at; at = strstr(at + 1, " ("))
            figure = at;
    TRY(visit_text(&changed, walk, spot, slice_copy(ctx, slice_between(name, figure))));
    if (!changed)
        return 0;
    xml_set_text(ctx, spot.node, xstring_stored(ctx, text_format(ctx, "%s%s", changed, figure)));
    return spot.is_imported ? 0 : LIST_ADD(ctx, &walk->changed_labels, spot);
}

/* What a field's instruction has before one of its pieces. */
static const char *instruction_before(Context *ctx, const XmlNode *piece) {
    enum { MOST_RUNS = 16 };
    const char *text = "";
    const XmlNode *run = xml_is(piece, "w:instrText") && !xml_previous(piece, "w:fldChar") ? piece->parent : NULL;
    for (int step = 0; run && step < MOST_RUNS && (run = xml_previous(run, "w:r")); step++) {
        text = text_format(ctx, "%s%s", text_or(xml_text(xml_child(run, "w:instrText")), ""), text);
        if (xml_child(run, "w:fldChar"))
            break;
    }
    return text;
}

/* The term of an index's mark, XE "term", is words: the next index is made of it. It may be split over runs. */
static int visit_index_term(Walk *walk, XmlNode *node, const SpotRule *rule, const char *stored) {
    SCRATCH(scratch, walk->ctx);
    const char *before = instruction_before(&scratch, node), *whole = text_format(&scratch, "%s%s", before, stored),
               *keyword = whole + strspn(whole, " "), *changed;
    if (!text_starts(keyword, "XE \""))
        return 0;
    size_t offset = strlen(before), start = (size_t)(keyword - whole) + strlen("XE \""),
           end = start + strcspn(whole + start, "\"");
    start = MAX(start, offset);
    if (start >= end)
        return 0;
    Spot spot = spot_at(walk, node, SPOT_DESCRIPTION, "index entry");
    spot.attribute = rule->attribute;
    TRY(visit_text(&changed, walk, spot, slice_copy(walk->ctx, (Slice){whole + start, end - start})));
    if (!changed)
        return 0;
    BUFFER(text, walk->ctx);
    buffer_append(&text, (Slice){stored, start - offset});
    for (const char *at = changed; *at; at++)
        buffer_append(&text, *at == '"' ? slice_of("\\\"") : (Slice){at, 1});
    buffer_add(&text, whole + end);
    if (rule->attribute)
        xml_set(walk->ctx, node, rule->attribute, buffer_keep(&text, walk->ctx));
    else
        xml_set_spaced_text(walk->ctx, node, buffer_keep(&text, walk->ctx));
    return 0;
}

static int apply_rule(Walk *walk, XmlNode *node, const SpotRule *rule) {
    Context *ctx = walk->ctx;
    const char *stored = rule->attribute ? xml_get(node, rule->attribute) : xml_text(node), *changed;
    SpotKind kind = rule->kind;
    if (kind == SPOT_CODE && stored && text_equal(rule->noun, "field") &&
        (strstr(stored, "://") || strstr(stored, "mailto:")))
        kind = SPOT_ADDRESS;
    if (kind == SPOT_CODE && stored && text_equal(rule->noun, "field") && !xml_is(node, "w:delInstrText") &&
        (walk->kinds & (SPOT_CODE | SPOT_DESCRIPTION)) == SPOT_DESCRIPTION)
        return visit_index_term(walk, node, rule, stored);
    if (!(kind & walk->kinds) || !stored || (xml_is(node, "x:v") && !text_equal(xml_get(node->parent, "t"), "str")))
        return 0;
    Spot spot = spot_at(walk, node, kind, kind == SPOT_ADDRESS ? "link" : rule->noun);
    spot.attribute = rule->attribute;
    spot.is_twin |= rule->form == FORM_TWIN;
    spot.is_passage = rule->form == FORM_PASSAGE;
    if (spot.is_passage)
        return walk->visit(walk, &spot);
    if (kind == SPOT_LABEL)
        return visit_label(walk, spot);
    if (rule->form == FORM_TRENDLINE)
        return visit_trendline(walk, spot);
    bool is_escaped = rule->form == FORM_ESCAPED || rule->form == FORM_CODED;
    stored = is_escaped ? escapes_decode(ctx, slice_of(stored)).data : stored;
    TRY((rule->form == FORM_CODED ? visit_coded : visit_text)(&changed, walk, spot, stored));
    if (changed && is_escaped)
        changed = escapes_encode(ctx, slice_of(changed)).data;
    if (changed && rule->attribute)
        xml_set(ctx, node, rule->attribute, changed);
    else if (changed)
        xml_set_text(ctx, node, changed);
    return 0;
}

/* Office stores the braces of a {{placeholder}} in an address as %7b and %7d. */
static const char *with_plain_braces(Context *ctx, const char *address) {
    BUFFER(plain, ctx);
    if (!strcasestr(address, "%7b"))
        return address;
    for (const char *at = address; *at; at++) {
        bool opens = !strncasecmp(at, "%7b", 3), closes = !strncasecmp(at, "%7d", 3);
        buffer_append(&plain, opens || closes ? slice_of(opens ? "{" : "}") : (Slice){at, 1});
        at += opens || closes ? 2 : 0;
    }
    return buffer_keep(&plain, ctx);
}

static int visit_address(Walk *walk, XmlNode *user, Relationship *link) {
    const char *changed;
    if (!link || !link->external || !(walk->kinds & SPOT_ADDRESS) || has_visited(walk, link))
        return 0;
    TRY(note_visit(walk, link));
    const char *plain = with_plain_braces(walk->ctx, link->target),
               *unsafe = plain == link->target ? "\"<>^`|" : "\"<>^`|{}";
    TRY(visit_text(&changed, walk, spot_at(walk, user, SPOT_ADDRESS, "link"), plain));
    if (!changed)
        return 0;
    /* Office asks to repair a file in which an address is no URI. */
    BUFFER(address, walk->ctx);
    for (const char *at = changed; *at; at++)
        buffer_format(&address, (uint8_t)*at <= ' ' || strchr(unsafe, *at) ? "%%%02X" : "%c", *at);
    return part_readdress(walk->around.part, link, buffer_text(&address));
}

static int visit_authors(Walk *walk, XmlNode *node) {
    static const SpotRule rules[] = {{"", "w:author", SPOT_AUTHOR, "author", FORM_STRING},
                                     {"", "w:initials", SPOT_AUTHOR, "author", FORM_TWIN}};
    TRY(apply_rule(walk, node, &rules[0]));
    return apply_rule(walk, node, &rules[1]);
}

static int visit_opaque(Walk *walk, Part *part) {
    Spot spot = spot_at(walk, NULL, SPOT_OPAQUE, "part that cannot be read");
    spot.part = part;
    spot.text = "";
    return walk->kinds & SPOT_OPAQUE ? walk->visit(walk, &spot) : 0;
}

/* Walks a part that a node uses. */
static int walk_used(Walk *walk, const XmlNode *user, Part *part, const char *noun, bool is_twin) {
    Spot around = walk->around;
    walk->around.anchor = around.anchor ? around.anchor : user;
    walk->around.noun = text_or(around.noun, noun);
    walk->around.is_twin |= is_twin;
    int status = walk_part(walk, part);
    walk->around = around;
    return status;
}

static int walk_diagram(Walk *walk, const XmlNode *ids) {
    Part *data, *drawing;
    XmlNode *root;
    if (!walk->around.part)
        return 0;
    TRY(part_target(&data, walk->around.part, xml_get(ids, "r:dm")));
    TRY(part_xml(&root, data));
    TRY(part_target(&drawing, walk->around.part, xml_get(xml_find(root, "dsp:dataModelExt"), "relId")));
    TRY(walk_used(walk, ids, data, "SmartArt", false));
    return walk_used(walk, ids, drawing, "SmartArt", xml_find(root, "a:t"));
}

/* An imported chunk or an embedded package. */
static int walk_imported(Walk *walk, const XmlNode *user, Part *part, const char *noun) {
    Imported *imported;
    if (!part || has_visited(walk, part))
        return 0;
    TRY(note_visit(walk, part));
    SCRATCH(scratch, walk->ctx);
    TRY(imported_open(&imported, &scratch, part));
    if (!imported || walk->depth == DEEPEST_PACKAGE)
        return visit_opaque(walk, part);
    Spot around = walk->around;
    walk->around.anchor = around.anchor ? around.anchor : user;
    walk->around.noun = noun;
    walk->around.is_imported = true;
    walk->around.styles = NULL;
    Map visited = walk->visited;
    walk->visited = (Map){0};
    walk->depth++;
    int status = imported->package ? walk_package(walk, imported->package) : walk_tree(walk, part, imported->body);
    walk->depth--;
    walk->visited = visited;
    walk->around = around;
    return status || walk->is_reading ? status : imported_save(imported);
}

static int follow_reference(Walk *walk, XmlNode *node) {
    Relationship *link;
    if (!walk->around.part)
        return 0;
    TRY(part_relationship(&link, walk->around.part, xml_get(node, "r:id")));
    Part *part = link ? link->part : NULL;
    if (xml_is_any(node, "w:hyperlink a:hlinkClick x:hyperlink"))
        return visit_address(walk, node, link);
    if (xml_is_any(node, "c:chart cx:chart") && part && !has_visited(walk, part) && !walk->around.is_imported)
        TRY(LIST_ADD(walk->ctx, &walk->charts, part));
    if (xml_is_any(node, "c:chart cx:chart c:userShapes"))
        return walk_used(walk, node, part, "chart", false);
    if (xml_is(node, "w:altChunk"))
        return walk_imported(walk, node, part, "imported text");
    if (walk->kinds & SPOT_EMBEDDED && link && text_equal(link->kind, "package"))
        return walk_imported(walk, node, part, xml_is(node, "c:externalData") ? "chart's workbook" : "embedded file");
    return 0;
}

/* Runs that a paragraph has in the second branch of an alternative are a passage of their own. */
static int walk_fallback(Walk *walk, XmlNode *fallback) {
    bool was_twin = walk->around.is_twin;
    walk->around.is_twin |= xml_child(xml_child(fallback->parent, "mc:Choice"), NULL) != NULL;
    int status = 0;
    if (walk->around.is_twin && walk->kinds & SPOT_PROSE && xml_child(fallback, "w:r")) {
        Spot spot = spot_at(walk, fallback, SPOT_PROSE, NULL);
        spot.is_passage = true;
        spot.options = PASSAGE_FALLBACK;
        status = walk->visit(walk, &spot);
    }
    for (XmlNode *child = fallback->first; child && !status; child = child->next)
        status = walk_node(walk, child);
    walk->around.is_twin = was_twin;
    return status;
}

/* Most of a document is runs of text and their properties, which hold nothing more but the authors of changes. */
static bool holds_nothing(const Walk *walk, const XmlNode *node) {
    if (node->name[0] != 'w')
        return node->name[0] == '#' || xml_is(node, "a:t");
    return xml_is(node, "w:t") || (!(walk->kinds & SPOT_AUTHOR) && (xml_is(node, "w:rPr") || xml_is(node, "w:pPr")));
}

static int walk_node(Walk *walk, XmlNode *node) {
    if (holds_nothing(walk, node))
        return 0;
    if (xml_is(node, "mc:Fallback"))
        return walk_fallback(walk, node);
    if (!xml_is(node, "w:r")) {
        const SpotRule *first = map_get(&walk->rules, node->name);
        for (const SpotRule *rule = first; rule && text_equal(rule->element, first->element); rule++)
            TRY(apply_rule(walk, node, rule));
        if (node->attributes && walk->kinds & SPOT_AUTHOR)
            TRY(visit_authors(walk, node));
        if (node->attributes && xml_get(node, "r:id"))
            TRY(follow_reference(walk, node));
        if (xml_is(node, "dgm:relIds"))
            TRY(walk_diagram(walk, node));
    }
    for (XmlNode *child = node->first; child; child = child->next)
        TRY(walk_node(walk, child));
    return 0;
}

int walk_tree(Walk *walk, Part *part, XmlNode *top) {
    Spot around = walk->around;
    walk->around.part = part;
    walk->around.is_twin |= xml_ancestor(top, "mc:Fallback") != NULL;
    int status = top ? walk_node(walk, top) : 0;
    walk->around = around;
    return status ? status : context_check(walk->ctx);
}

/* Custom XML has names of its own, so every text in it is a spot. */
static int walk_custom(Walk *walk, XmlNode *root) {
    SpotRule rule = {"", NULL, SPOT_DATA, "custom XML", FORM_STRING};
    for (XmlNode *node = root; node; node = xml_find_next(node, root, NULL)) {
        for (const XmlAttribute *item = node->attributes; item; item = item->next) {
            rule.attribute = item->name;
            TRY(text_starts(item->name, "xmlns") ? 0 : apply_rule(walk, node, &rule));
        }
        rule.attribute = NULL;
        TRY(xml_child(node, NULL) ? 0 : apply_rule(walk, node, &rule));
    }
    return 0;
}

static int walk_root(Walk *walk, Part *part, XmlNode *root) {
    Part *outer = walk->around.part;
    TRY(walk_tree(walk, part, root));
    walk->around.part = part;
    int status = text_starts(part->name, "customXml/") && !text_starts(root->name, "ds:") ? walk_custom(walk, root) : 0;
    /* Addresses that no link in the text uses, such as a template's or a linked picture's, are no links to change. */
    if (!status && walk->kinds & SPOT_DATA)
        status = part_load_relationships(part);
    EACH (link, &part->relationships)
        if (!status && walk->kinds & SPOT_DATA)
            status = visit_address(walk, root, *link);
    walk->around.part = outer;
    return status;
}

static int walk_part_or_opaque(Walk *walk, Part *part, bool may_be_damaged) {
    SCRATCH(scratch, walk->ctx);
    XmlNode *root;
    if (!part || has_visited(walk, part))
        return 0;
    TRY(note_visit(walk, part));
    int status = walk->is_reading ? part_peek_xml(&root, &scratch, part) : part_xml(&root, part);
    if (status == QUIRE_CORRUPT && may_be_damaged)
        return visit_opaque(walk, part);
    return status || !root ? status : walk_root(walk, part, root);
}

void walk_forget(Walk *walk) {
    walk->visited = (Map){0};
}

int walk_part(Walk *walk, Part *part) {
    return walk_part_or_opaque(walk, part, false);
}

int walk_related(Walk *walk, Part *part, const char *kinds) {
    if (!part)
        return 0;
    TRY(part_load_relationships(part));
    for (size_t index = 0; index < part->relationships.count; index++)
        if (text_in(part->relationships.items[index]->kind, kinds))
            TRY(walk_part_or_opaque(walk, part->relationships.items[index]->part, true));
    return 0;
}

int walk_properties(Walk *walk, Package *package) {
    return walk_related(walk, package->root,
                        "core-properties extended-properties extendedProperties custom-properties customProperties");
}

static bool is_medium(const char *type) {
    return text_starts(type, "image/") || text_starts(type, "audio/") || text_starts(type, "video/");
}

/* Styles, themes and fonts have names that are Office's own, and no text. */
static bool is_design(const char *type) {
    return text_ends(type, ".styles+xml") || text_ends(type, ".theme+xml") || text_ends(type, "fontTable+xml") ||
           text_ends(type, ".calcChain+xml") || strstr(type, ".diagramLayout") || strstr(type, "Font") ||
           strstr(type, "fontdata") || text_ends(type, "relationships+xml");
}

int walk_package(Walk *walk, Package *package) {
    TRY(walk_part(walk, package->main));
    for (size_t index = 0; index < package->parts.count; index++) {
        Part *part = package->parts.items[index];
        const char *type = part->removed ? "" : part_content_type(part);
        if (part->removed || has_visited(walk, part) || is_medium(type) || is_design(type) ||
            text_ends(part->name, ".rels") || text_equal(part->name, "[Content_Types].xml"))
            continue;
        if (text_ends(type, "xml") || text_ends(type, "vmlDrawing"))
            TRY(walk_part_or_opaque(walk, part, true));
        else if (text_starts(type, "application/vnd.openxmlformats") && !strstr(type, "printerSettings") &&
                 !strstr(type, "oleObject"))
            TRY(walk->kinds & SPOT_EMBEDDED ? walk_imported(walk, NULL, part, "embedded file") : 0);
        else
            TRY(visit_opaque(walk, part));
    }
    return 0;
}
