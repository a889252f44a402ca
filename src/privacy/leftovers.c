/* What repeats a file's content elsewhere in its package, and would keep what an edit has removed. */
#include "format/properties.h"
#include "pptx/deck.h"
#include "privacy/cell_pictures.h"
#include "privacy/contents.h"
#include "privacy/pivot_caches.h"
#include "xlsx/links/links.h"

/* A list of people, and how comments and changes point into it. */
typedef struct Roster {
    const char *kind, *key; /* Of its part's relationship, and the attribute that tells its entries apart. */
    const char *users;      /* The attributes that hold such a key. */
    const char *types;      /* How the content types of the parts that have those end. */
} Roster;

static const Roster rosters[] = {
    {"commentAuthors", "id", "authorId", "comments+xml"},
    {"authors", "id", "authorId assignedTo", "comments+xml"},
    {"person", "id", "personId mentionpersonId", "comments+xml"},
    {"people", "w15:author", "w:author", "main+xml comments+xml header+xml footer+xml notes+xml"},
};

static bool has_changed(const Part *part) {
    return part && (part->removed || part->unlinked || part_is_changed(part));
}

static bool is_of_type(Part *part, const char *endings) {
    Slice type = slice_of(part_content_type(part)), ending;
    for (Slice rest = slice_of(endings); slice_split(&ending, &rest, ' ');)
        if (type.size >= ending.size && slice_equal(slice_from(type, type.size - ending.size), ending))
            return true;
    return false;
}

/* The thumbnail shows the first slide, or a page or sheet of which it is not known what lies on it. */
static int outdates_thumbnail(bool *out, Package *package) {
    Part *first = NULL;
    *out = has_changed(package->main);
    TRY(part_target(&first, package->main, xml_get(xml_at(package->main->root, "p:sldIdLst/p:sldId"), "r:id")));
    if (!first) {
        EACH (part, &package->parts)
            *out |= has_changed(*part) && !text_starts((*part)->name, "docProps/") && !part_is_bookkeeping(*part);
        return 0;
    }
    *out |= has_changed(first);
    TRY(part_load_relationships(first));
    EACH (link, &first->relationships)
        *out |= has_changed((*link)->part) && !text_in((*link)->kind, "notesSlide comments");
    return 0;
}

/* Office lists titles, names, links' addresses and the number of slides among the properties, and writes them anew when
 * it saves. */
static int drop_summaries(Package *package) {
    XmlNode *root;
    Part *thumbnail;
    bool is_outdated = false, has_new_names = has_changed(package->main), has_new_links = false;
    EACH (part, &package->parts) {
        if (!has_changed(*part))
            continue;
        has_new_names |= is_of_type(*part, "slide+xml core-properties+xml");
        has_new_links |= text_ends((*part)->name, ".rels");
    }
    if ((has_new_names || has_new_links) && !properties_root(&root, package, PROPERTIES_EXTENDED, false))
        xml_remove_children(root, has_new_names
                                      ? "ep:HeadingPairs ep:TitlesOfParts ep:HLinks ep:Slides ep:Notes ep:HiddenSlides"
                                      : "ep:HLinks");
    TRY(part_related(&thumbnail, package->root, "thumbnail"));
    if (thumbnail)
        TRY(outdates_thumbnail(&is_outdated, package));
    return is_outdated ? package_blank_thumbnail(package, thumbnail) : 0;
}

static int list_mentions(Map *out, Context *ctx, Package *package, const Roster *roster) {
    EACH (part, &package->parts) {
        XmlNode *root;
        if ((*part)->removed || !is_of_type(*part, roster->types))
            continue;
        TRY(part_peek_xml(&root, ctx, *part));
        EACH_BELOW (node, root, NULL)
            for (const XmlAttribute *item = node->attributes; item; item = item->next)
                if (text_in(item->name, roster->users))
                    for (Slice rest = slice_of(item->value), key;
                         slice_split(&key, &rest, *item->value == '{' ? ' ' : 0);)
                        TRY(map_store(ctx, out, key, node));
    }
    return 0;
}

/* Someone who was listed with nothing of theirs in the file is no leftover of this edit, and stays. */
static int drop_idle_people(Edit *edit, const Roster *roster) {
    SCRATCH(scratch, edit->ctx);
    XmlNode *people;
    Package *original = NULL;
    Map now = {0}, before = {0};
    TRY(part_related_xml(&people, edit->package->main, roster->kind));
    if (!people)
        return 0;
    TRY(package_sweep(edit->package));
    TRY(list_mentions(&now, &scratch, edit->package, roster));
    EACH_CHILD (person, people) {
        const char *key = xml_get(person, roster->key);
        if (!key || map_get(&now, key))
            continue;
        if (!original && edit->original >= 0) {
            TRY(package_open(&original, &scratch, edit->original));
            TRY(list_mentions(&before, &scratch, original, roster));
        }
        if (map_get(&before, key))
            xml_remove(person);
    }
    return 0;
}

/* The notes of a sheet count their authors by position. */
static void blank_idle_note_authors(Context *ctx, XmlNode *notes) {
    Map used = {0};
    size_t index = 0;
    EACH_BELOW (note, notes, "x:comment")
        if (map_put(ctx, &used, text_or(xml_get(note, "authorId"), ""), note))
            return;
    EACH_NAMED (author, xml_child(notes, "x:authors"), "x:author")
        if (!map_get(&used, text_format(ctx, "%zu", index++)))
            xml_set_text(ctx, author, "");
}

/* A pivot table that came with no source lives on its cache, and keeps it. */
static int empty_orphaned_caches(Edit *edit) {
    SCRATCH(scratch, edit->ctx);
    Workbook *book = edit->model, *before = NULL;
    Package *original = NULL;
    PartList caches;
    TRY(workbook_list_pivot_caches(&caches, book));
    EACH (cache, &caches) {
        bool has_source, had_source = true;
        TRY(pivot_cache_has_source(&has_source, book, *cache));
        if (!has_source && !original && edit->original >= 0) {
            TRY(package_open(&original, &scratch, edit->original));
            TRY(workbook_open(&before, original));
        }
        Part *old = original ? package_find(original, (*cache)->name) : NULL;
        if (!has_source && old)
            TRY(pivot_cache_has_source(&had_source, before, old));
        if (!has_source && had_source)
            TRY(pivot_cache_empty(book, *cache));
    }
    return 0;
}

/* What cells kept in other parts. A damaged part that the edit did not need is no reason to fail it. */
static int drop_cells_data(Edit *edit) {
    int status = workbook_sweep_links(edit->model, edit->original);
    if (!status || status == QUIRE_CORRUPT)
        status = workbook_sweep_cell_pictures(edit->model);
    return status == QUIRE_CORRUPT ? 0 : status;
}

int privacy_drop_leftovers(Edit *edit) {
    Package *package = edit->package;
    bool has_lost_remarks = xml_is(package->main->root, "w:document") && has_changed(package->main);
    TRY(drop_summaries(package));
    EACH (part, &package->parts) {
        has_lost_remarks |=
            (*part)->unlinked || ((*part)->removed || (has_changed(*part) && is_of_type(*part, "comments+xml")));
        if (xml_is((*part)->root, "x:comments") && has_changed(*part))
            blank_idle_note_authors(edit->ctx, (*part)->root);
    }
    for (size_t index = 0; has_lost_remarks && index < COUNT(rosters); index++) {
        int status = drop_idle_people(edit, &rosters[index]);
        if (status != QUIRE_CORRUPT) /* A damaged part that the edit did not need is no reason to fail it. */
            TRY(status);
    }
    if (xml_child(package->main->root, "x:pivotCaches") && has_changed(package->main))
        TRY(empty_orphaned_caches(edit));
    return xml_is(package->main->root, "x:workbook") && edit->model ? drop_cells_data(edit) : 0;
}
