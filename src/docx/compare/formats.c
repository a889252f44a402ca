/* Differences of format, as records of a change. */
#include "docx/compare/engine.h"

/* The properties of one thing on both sides. */
typedef struct Formats {
    Wearer ours, theirs;
    Showing showing;
} Formats;

static Wearer as_it_was(Wearer wearer) {
    const XmlNode *record = format_record(wearer.properties);
    wearer.properties = record ? xml_child(record, NULL) : wearer.properties;
    return wearer;
}

static bool is_changed(const Formats *formats) {
    Wearer old = as_it_was(formats->ours);
    if (looks_are_alike(&formats->ours, &formats->theirs, formats->showing))
        return false;
    return old.properties == formats->ours.properties || !looks_are_alike(&old, &formats->theirs, formats->showing);
}

/* Word keeps one record for each place. So what they changed, where we did not, becomes a part of ours. */
static void merge_into_record(Comparison *job, XmlNode *properties, XmlNode *wanted) {
    const LookIds *ids = &job->ours.looks;
    XmlNode *record = format_record(properties);
    const XmlNode *old = xml_child(record, NULL);
    const char *kept = format_untracked_children(properties);
    EACH_CHILD (child, old)
        if (!xml_child(wanted, child->name) &&
            look_hash(ids, xml_child(properties, child->name), SHOWS_ALL) == look_hash(ids, child, SHOWS_ALL))
            xml_remove_children(properties, child->name);
    EACH_CHILD (child, wanted)
        if (!xml_is_any(child, kept) && look_hash(ids, xml_child(properties, child->name), SHOWS_ALL) ==
                                            look_hash(ids, xml_child(old, child->name), SHOWS_ALL))
            property_put(properties, child);
    xml_append(properties, record);
}

static int take_format(Comparison *job, XmlNode *properties, const XmlNode *theirs, XmlNode *place) {
    Context *ctx = job->ctx;
    const XmlNode *their_record = format_record(theirs);
    XmlNode *wanted = xml_new(ctx, properties->name), *old = xml_copy_empty(ctx, properties);
    const char *kept = format_untracked_children(properties);
    EACH_CHILD (child, theirs)
        if (child != their_record && !xml_is_any(child, kept) && !xml_is(child, "w:printerSettings"))
            xml_append(wanted, xml_copy(ctx, child));
    TRY(import_nodes(job->import, wanted, job->theirs.part, job->ours.part));
    if (format_record(properties)) {
        merge_into_record(job, properties, wanted);
        return comparison_note(job, &job->collisions, place);
    }
    EACH_CHILD (child, properties)
        if (!xml_is_any(child, kept))
            xml_append(old, child);
    format_replace(properties, wanted);
    const char *name = text_format(ctx, "%sChange", properties->name);
    xml_append(xml_append(properties,
                          their_record ? track_like(job->editor, their_record, name) : track_new(job->editor, name)),
               old);
    return their_record ? 0 : comparison_note(job, &job->untracked, place);
}

int compare_run_format(Comparison *job, XmlNode *run, const XmlNode *paragraph, const XmlNode *theirs,
                       Showing showing) {
    Formats formats = {{&job->ours.looks, paragraph, xml_child(run, "w:rPr"), false},
                       {&job->theirs.looks, xml_ancestor(theirs, "w:p"), xml_child(theirs, "w:rPr"), false},
                       format_record(xml_child(theirs, "w:rPr")) ? SHOWS_ALL : showing};
    if (!is_changed(&formats))
        return 0;
    return take_format(job, properties_of(job->ctx, run), formats.theirs.properties, (XmlNode *)paragraph);
}

static XmlNode *ensure_properties(Context *ctx, XmlNode *owner, const char *name) {
    if (xml_child(owner, name))
        return xml_child(owner, name);
    if (xml_is_any(owner, "w:pPr w:style"))
        return property_ensure(ctx, owner, name);
    return xml_is_any(owner, "w:p w:tr w:tc w:tbl") && !text_equal(name, "w:tblPrEx")
               ? properties_of(ctx, owner)
               : xml_prepend(owner, xml_new(ctx, name));
}

static const XmlNode *paragraph_of(const XmlNode *owner, const char *name) {
    if (xml_is(owner, "w:p"))
        return owner;
    return xml_is(owner, "w:pPr") && text_equal(name, "w:rPr") ? owner->parent : NULL;
}

int compare_format(Comparison *job, XmlNode *owner, const XmlNode *theirs, const char *name, Showing showing) {
    bool is_mark = xml_is(owner, "w:pPr") && text_equal(name, "w:rPr");
    Formats formats = {{&job->ours.looks, paragraph_of(owner, name), xml_child(owner, name), is_mark},
                       {&job->theirs.looks, paragraph_of(theirs, name), xml_child(theirs, name), is_mark},
                       showing};
    if (text_equal(name, "w:sectPr") && formats.ours.properties)
        TRY(node_map_put(job->ctx, &job->sections, formats.ours.properties, formats.theirs.properties));
    if (!is_changed(&formats))
        return 0;
    XmlNode *properties = ensure_properties(job->ctx, owner, name);
    NEED(properties);
    return take_format(job, properties, formats.theirs.properties, owner);
}

int compare_marks(Comparison *job, XmlNode *ours, const XmlNode *theirs) {
    TRY(compare_format(job, ours, theirs, "w:pPr", SHOWS_ALL));
    /* The mark's own format shows in a paragraph's number, and in the height of an empty one. */
    bool is_numbered = numbering_place(&job->import->numbering, theirs).definition;
    if (is_numbered || !xml_find(theirs, "w:t")) {
        XmlNode *properties = properties_of(job->ctx, ours);
        TRY(compare_format(job, properties, xml_child(theirs, "w:pPr"), "w:rPr",
                           is_numbered ? SHOWS_LATIN : SHOWS_HEIGHT));
        properties_prune(properties);
    }
    if (!xml_at(ours, "w:pPr/w:sectPr") || !xml_at(theirs, "w:pPr/w:sectPr"))
        return 0;
    return compare_format(job, xml_child(ours, "w:pPr"), xml_child(theirs, "w:pPr"), "w:sectPr", SHOWS_ALL);
}
