/* What the text refers to by name or id: lists, hidden bookmarks and styles. */
#include "docx/compare/engine.h"

enum { LEVELS = 9, LONGEST_CHAIN = 32 };

static const char *const groups[] = {"w:pPr", "w:rPr"};

typedef struct Lists {
    Comparison *job;
    const Numbering *ours, *theirs;
    Map deepest;     /* By their definition: a pointer that stands for the deepest level in use. */
    Map claimed;     /* Our lists that are taken. */
    Map definitions; /* Each other's, in both directions. */
} Lists;

/* Without the switches that are off, which some programs spell out. */
static uint64_t hash_stated(const Side *side, const XmlNode *node) {
    uint64_t sum = 0;
    if (!xml_is_any(node, "w:pPr w:rPr"))
        return look_hash(&side->looks, node, SHOWS_LATIN);
    EACH_CHILD (property, node)
        if (!text_in(xml_get(property, "w:val"), "0 false none baseline"))
            sum += look_hash_property(&side->looks, property, SHOWS_LATIN);
    return sum;
}

static uint64_t hash_list(const Side *side, const Numbering *numbering, const char *id, int deepest) {
    uint64_t hash = 0;
    for (int level = 0; level <= deepest; level++) {
        const XmlNode *node = numbering_level(numbering, id, level);
        EACH_CHILD (child, node)
            if (!xml_is(child, "w:pStyle") && !text_in(xml_get(child, "w:val"), "left start tab"))
                hash += (uint64_t)(level + 1) * hash_stated(side, child);
        /* A level's text is the one thing in it whose letter case shows. */
        hash = hash_bytes(slice_of(word_value(node, "w:lvlText")), hash);
    }
    EACH_BELOW (start, numbering_list(numbering, id), "w:startOverride")
        hash += hash_bytes(slice_of(xml_get(start, "w:val")), (uint64_t)xml_integer(start->parent, "w:ilvl", 0));
    return hash;
}

/* Lists that share a definition share their count, so lists are each other's only if their definitions are. */
static int try_lists(Lists *lists, const char *theirs, const char *ours) {
    Comparison *job = lists->job;
    const XmlNode *their_definition = numbering_definition(lists->theirs, theirs),
                  *our_definition = numbering_definition(lists->ours, ours);
    if (!their_definition || !our_definition || map_get(&job->import->lists, theirs) || map_get(&lists->claimed, ours))
        return 0;
    const XmlNode *known = node_map_get(&lists->definitions, their_definition);
    const int *deepest = node_map_get(&lists->deepest, their_definition);
    int depth = deepest ? *deepest : 0;
    if ((known ? known != our_definition : node_map_get(&lists->definitions, our_definition) != NULL) ||
        hash_list(&job->ours, lists->ours, ours, depth) != hash_list(&job->theirs, lists->theirs, theirs, depth))
        return 0;
    TRY(node_map_put(job->ctx, &lists->definitions, their_definition, our_definition));
    TRY(node_map_put(job->ctx, &lists->definitions, our_definition, their_definition));
    TRY(map_put(job->ctx, &lists->claimed, ours, ours));
    return import_equate_list(job->import, theirs, ours, our_definition);
}

static int try_same_ids(Lists *lists) {
    XmlNode *root;
    TRY(part_related_xml(&root, lists->theirs->document->package->main, "numbering"));
    EACH_NAMED (list, root, "w:num")
        TRY(try_lists(lists, xml_get(list, "w:numId"), xml_get(list, "w:numId")));
    return 0;
}

/* The start of a paragraph's text, by which it is known on the other side. */
static const char *opening_of(Context *ctx, const XmlNode *paragraph) {
    enum { OPENING = 40 };
    BUFFER(text, ctx);
    EACH_BELOW (piece, paragraph, "w:t")
        if (text.size < OPENING)
            buffer_add(&text, xml_text(piece));
    text.size = MIN(text.size, (size_t)OPENING);
    return buffer_keep(&text, ctx);
}

static int match_lists(Comparison *job, Context *scratch) {
    static const int levels[LEVELS] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    Lists lists = {.job = job, .ours = &job->numbering, .theirs = &job->import->numbering};
    Map by_opening = {0};
    NodeList numbered = {0};
    EACH_BELOW (paragraph, lists.ours->lists.count ? job->editor->body : NULL, "w:p") {
        ListPlace place = numbering_place(lists.ours, paragraph);
        const char *opening = place.definition ? opening_of(scratch, paragraph) : NULL;
        if (opening && !map_get(&by_opening, opening))
            TRY(map_put(scratch, &by_opening, opening, place.list));
    }
    EACH_BELOW (paragraph, lists.theirs->lists.count ? job->theirs.document->body : NULL, "w:p") {
        ListPlace place = numbering_place(lists.theirs, paragraph);
        const int *deepest = node_map_get(&lists.deepest, place.definition);
        if (place.definition && (!deepest || *deepest < place.level))
            TRY(node_map_put(scratch, &lists.deepest, place.definition, &levels[place.level]));
        if (place.definition)
            TRY(LIST_ADD(scratch, &numbered, paragraph));
    }
    /* Two copies of one draft have the same ids, unless a program has numbered them anew. */
    if (job->combines)
        TRY(try_same_ids(&lists));
    EACH (paragraph, &numbered) {
        const char *id = numbering_place(lists.theirs, *paragraph).list;
        if (!map_get(&job->import->lists, id))
            TRY(try_lists(&lists, id, map_get(&by_opening, opening_of(scratch, *paragraph))));
    }
    return try_same_ids(&lists);
}

static int list_hidden(Map *out, NodeList *starts, Context *scratch, const XmlNode *body) {
    EACH_BELOW (start, body, "w:bookmarkStart") {
        if (!text_starts(xml_get(start, "w:name"), "_"))
            continue;
        TRY(map_put(scratch, out, xml_get(start, "w:name"), start));
        TRY(LIST_ADD(scratch, starts, start));
    }
    return 0;
}

static const char *place_of(Context *ctx, const XmlNode *start) {
    const XmlNode *paragraph = xml_ancestor(start, "w:p");
    return text_format(ctx, "%.4s %s", xml_get(start, "w:name"),
                       line_text(ctx, paragraph ? paragraph : xml_next(start, "w:p")));
}

/* Word names the bookmarks of a table of contents anew each time. */
static int match_bookmarks(Comparison *job, Context *scratch) {
    Map ours = {0}, theirs = {0}, by_place = {0};
    NodeList our_starts = {0}, their_starts = {0};
    TRY(list_hidden(&ours, &our_starts, scratch, job->editor->body));
    TRY(list_hidden(&theirs, &their_starts, scratch, job->theirs.document->body));
    EACH (start, &our_starts)
        if (text_starts(xml_get(*start, "w:name"), "_Toc") && !map_get(&theirs, xml_get(*start, "w:name")))
            TRY(map_put(scratch, &by_place, place_of(scratch, *start), xml_get(*start, "w:name")));
    EACH (start, &their_starts) {
        const char *name = xml_get(*start, "w:name"), *place = map_get(&ours, name) ? NULL : place_of(scratch, *start);
        if (!map_get(&by_place, place))
            continue;
        TRY(map_put(job->ctx, &job->import->names, name, map_get(&by_place, place)));
        TRY(map_put(scratch, &by_place, place, NULL));
    }
    return 0;
}

static uint64_t hash_style(const Side *side, const XmlNode *style) {
    uint64_t hash = 0;
    EACH_CHILD (child, style)
        hash += text_ends(child->name, "Pr") ? look_hash(&side->looks, child, SHOWS_LATIN) : 0;
    return hash;
}

/* Word cannot track a change to a table's style, so one that differs comes over under another name. */
static int part_table_styles(Comparison *job) {
    Context *ctx = job->ctx;
    EACH_BELOW (used, job->theirs.document->body, "w:tblStyle") {
        const char *id = xml_get(used, "w:val");
        XmlNode *style = map_get(&job->theirs.document->styles_by_id, id);
        const char *name = word_value(style, "w:name");
        const XmlNode *own = import_own_style(job->import, style);
        if (!own || xml_boolean(style, "w:default", false) ||
            hash_style(&job->ours, own) == hash_style(&job->theirs, style))
            continue;
        for (unsigned number = 2; own; number++)
            own = document_style(job->ours.document,
                                 name = text_format(ctx, "%s %u", word_value(style, "w:name"), number));
        xml_set(ctx, xml_child(style, "w:name"), "w:val", name);
    }
    return 0;
}

int match_names(Comparison *job) {
    SCRATCH(scratch, job->ctx);
    TRY(match_lists(job, &scratch));
    TRY(match_bookmarks(job, &scratch));
    return part_table_styles(job);
}

static int list_used_styles(NodeList *out, Comparison *job) {
    Document *document = job->theirs.document;
    PartList stories;
    Map seen = {0};
    TRY(document_stories(&stories, document));
    EACH (part, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        EACH_BELOW (node, root, NULL) {
            const XmlNode *style = xml_is(node, "w:p") ? paragraph_style(document, node) : NULL;
            if (xml_is(node, "w:rStyle"))
                style = map_get(&document->styles_by_id, xml_get(node, "w:val"));
            for (; style && !node_map_get(&seen, style);
                 style = map_get(&document->styles_by_id, word_value(style, "w:basedOn"))) {
                TRY(node_map_put(job->ctx, &seen, style, style));
                TRY(LIST_ADD(job->ctx, out, (XmlNode *)style));
            }
        }
    }
    return 0;
}

static const char *base_name(const Document *document, const XmlNode *style) {
    return text_or(word_value(map_get(&document->styles_by_id, word_value(style, "w:basedOn")), "w:name"), "");
}

/* What a style is based on cannot be tracked, so one with another base says all that it inherits. */
static XmlNode *flattened(Context *ctx, const Document *document, const XmlNode *style) {
    XmlNode *flat = xml_copy(ctx, style);
    for (int step = 0; style && step < LONGEST_CHAIN; step++) {
        style = map_get(&document->styles_by_id, word_value(style, "w:basedOn"));
        for (size_t index = 0; index < COUNT(groups); index++)
            EACH_CHILD (property, xml_child(style, groups[index]))
                if (!xml_child(xml_child(flat, groups[index]), property->name))
                    property_put(property_ensure(ctx, flat, groups[index]), xml_copy(ctx, property));
    }
    return flat;
}

/* What holds in their document where no style says anything. NULL if there is no way to say that. */
static XmlNode *unstated(Comparison *job, const XmlNode *property) {
    static const char *const neutral[][2] = {
        {"w:jc", "left"},        {"w:outlineLvl", "9"}, {"w:color", "auto"}, {"w:u", "none"},
        {"w:highlight", "none"}, {"w:sz", "20"},        {"w:szCs", "20"},    {"w:vertAlign", "baseline"},
        {"w:position", "0"},     {"w:kern", "0"},       {"w:shd", "nil"},    {"w:spacing", "0"}};
    Context *ctx = job->ctx;
    bool is_run = xml_is(property->parent, "w:rPr");
    const XmlNode *usual = xml_child(xml_at(job->theirs.document->styles, is_run ? "w:docDefaults/w:rPrDefault/w:rPr"
                                                                                 : "w:docDefaults/w:pPrDefault/w:pPr"),
                                     property->name);
    if (usual)
        return xml_copy(ctx, usual);
    if (xml_is(property, "w:numPr"))
        return xml_build(ctx, NULL, "<w:numPr><w:numId w:val='0'/></w:numPr>");
    if (xml_is(property, "w:ind"))
        return xml_build(ctx, NULL, "<w:ind w:left='0' w:right='0' w:firstLine='0'/>");
    if (xml_is(property, "w:spacing") && !is_run)
        return xml_build(ctx, NULL, "<w:spacing w:before='0' w:after='0' w:line='240' w:lineRule='auto'/>");
    const char *value = xml_is_any(property, LOOK_SWITCHES) ? "0" : NULL;
    for (size_t index = 0; index < COUNT(neutral); index++)
        value = xml_is(property, neutral[index][0]) ? neutral[index][1] : value;
    XmlNode *node = value ? xml_new(ctx, property->name) : NULL;
    if (node)
        xml_set(ctx, node, "w:val", value);
    return node;
}

/* Ours keeps its base, so the flat style also switches off all that this gives, now or once it has changed. */
static void cancel_base(Comparison *job, XmlNode *flat, const XmlNode *ours) {
    const Map *styles = &job->ours.document->styles_by_id;
    const XmlNode *base = map_get(styles, word_value(ours, "w:basedOn"));
    if (base && !xml_child(flat, "w:basedOn"))
        xml_add(job->ctx, flat, "w:basedOn");
    for (int step = 0; base && step < LONGEST_CHAIN; step++, base = map_get(styles, word_value(base, "w:basedOn"))) {
        const XmlNode *versions[] = {base, document_style(job->theirs.document, word_value(base, "w:name"))};
        for (size_t index = 0; index < COUNT(versions) * COUNT(groups); index++) {
            const char *group = groups[index % COUNT(groups)];
            EACH_CHILD (property, xml_child(versions[index / COUNT(groups)], group)) {
                XmlNode *off = xml_child(xml_child(flat, group), property->name) ? NULL : unstated(job, property);
                if (off)
                    property_put(property_ensure(job->ctx, flat, group), off);
            }
        }
    }
}

static int compare_defaults(Comparison *job, const char *holder, const char *name) {
    XmlNode *styles = job->ours.document->styles;
    const XmlNode *theirs = xml_child(xml_child(job->theirs.document->styles, "w:docDefaults"), holder);
    if (look_hash(&job->ours.looks, xml_child(xml_child(xml_child(styles, "w:docDefaults"), holder), name),
                  SHOWS_ALL) == look_hash(&job->theirs.looks, xml_child(theirs, name), SHOWS_ALL))
        return 0;
    XmlNode *defaults = xml_ensure(job->ctx, styles, "w:docDefaults");
    return compare_format(job, xml_ensure(job->ctx, defaults, holder), theirs, name, SHOWS_ALL);
}

int compare_styles(Comparison *job) {
    NodeList used = {0};
    if (!job->ours.document->styles || !job->theirs.document->styles)
        return 0;
    TRY(list_used_styles(&used, job));
    TRY(part_related(&job->ours.part, job->editor->main, "styles"));
    TRY(part_related(&job->theirs.part, job->theirs.document->package->main, "styles"));
    EACH (each, &used) {
        const XmlNode *theirs = *each;
        XmlNode *ours = import_own_style(job->import, theirs);
        if (!ours || map_get(&job->import->styles, xml_get(theirs, "w:styleId")) ||
            !text_equal(xml_get(ours, "w:type"), xml_get(theirs, "w:type")))
            continue;
        if (!text_equal_caseless(base_name(job->ours.document, ours), base_name(job->theirs.document, theirs))) {
            XmlNode *flat = flattened(job->ctx, job->theirs.document, theirs);
            cancel_base(job, flat, ours);
            theirs = flat;
        }
        TRY(compare_format(job, ours, theirs, "w:pPr", SHOWS_ALL));
        TRY(compare_format(job, ours, theirs, "w:rPr", SHOWS_ALL));
    }
    TRY(compare_defaults(job, "w:rPrDefault", "w:rPr"));
    return compare_defaults(job, "w:pPrDefault", "w:pPr");
}
