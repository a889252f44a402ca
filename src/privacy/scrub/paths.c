/* A path names people, servers and projects, and leads nowhere on a reader's machine. The file's name is left, so that
 * a link still works where the two files lie side by side. */
#include "privacy/scrub/scrub.h"

/* A drive, a server, or a home folder. */
static bool is_local(const char *path) {
    path += text_starts(path, "/") && is_letter(path[1]) && path[2] == ':';
    return (is_letter(path[0]) && path[1] == ':' && (path[2] == '\\' || path[2] == '/')) || text_starts(path, "\\\\") ||
           slice_starts_caseless(slice_of(path), "file:") || text_starts(path, "/Users/") ||
           text_starts(path, "/home/") || text_starts(path, "/Volumes/") || text_starts(path, "Macintosh HD:");
}

/* A link to a part of a file goes on after "!" or "#", and that may have slashes of its own. */
static const char *file_name(const char *path) {
    const char *name = path, *dot = strrchr(path, '.');
    for (const char *at = path; *at && (!dot || at < dot || !strpbrk(dot, "!#")); at++) {
        if (*at == '/' || *at == '\\' || *at == ':')
            name = at + 1;
        else if (slice_starts_caseless(slice_of(at), "%5c"))
            name = at + strlen("%5c");
    }
    return *name ? name : ".";
}

/* What the reader's Office fetches from the web stays, but not the place of a linked workbook or template. */
static bool leads_to_file(const Relationship *link) {
    if (text_equal(link->kind, "hyperlink"))
        return is_local(link->target) || text_starts(link->target, "..");
    return is_local(link->target) || !strchr(link->target, ':') ||
           text_in(link->kind, "externalLinkPath xlPathMissing oleObject package subDocument frame attachedTemplate");
}

static int scrub_links(size_t *count, Part *part) {
    TRY(part_load_relationships(part));
    EACH (link, &part->relationships) {
        const char *name = file_name((*link)->target);
        if (!(*link)->external || !leads_to_file(*link) || text_equal(name, (*link)->target))
            continue;
        TRY(part_readdress(part, *link, text_format(part->package->ctx, "%.*s", (int)strcspn(name, "?"), name)));
        ++*count;
    }
    return 0;
}

/* Each argument of a field that is such a path. NULL if it has none. */
static const char *without_folders(Context *ctx, const char *instruction) {
    BUFFER(out, ctx);
    for (const char *at = instruction; *at;) {
        bool is_quoted = *at == '"';
        const char *word = slice_copy(ctx, (Slice){at + is_quoted, strcspn(at + is_quoted, is_quoted ? "\"" : " \"")});
        buffer_format(&out, "%s%s", is_quoted ? "\"" : "", is_local(word) ? file_name(word) : word);
        at += is_quoted + strlen(word);
        if (*at == ' ' || (is_quoted && *at))
            buffer_put(&out, *at++);
    }
    return slice_is(buffer_slice(&out), instruction) ? NULL : buffer_keep(&out, ctx);
}

/* FILENAME and TEMPLATE show a folder too if they have the switch \p. */
static bool shows_file(const char *instruction) {
    instruction += strspn(instruction, " \t");
    return slice_in_caseless((Slice){instruction, strcspn(instruction, " \t\\")}, "filename template");
}

/* A citation by Zotero names the library of its author, as in zotero.org/users/123/items/AB. Zotero takes a source
 * that it cannot find there from the citation's own data. */
static const char *without_libraries(Context *ctx, const char *instruction) {
    static const char host[] = "zotero.org", slashes[] = "\\/";
    BUFFER(out, ctx);
    const char *rest = instruction;
    for (const char *at; (at = strstr(rest, host)) != NULL;) {
        at += strlen(host);
        const char *kind = at + strspn(at, slashes), *name = kind + strcspn(kind, "\\/\"");
        bool is_library = slice_in_caseless(slice_between(kind, name), "users groups");
        name += strspn(name, slashes);
        if (text_starts(name, "local") && strspn(name + strlen("local"), slashes))
            name += strlen("local") + strspn(name + strlen("local"), slashes);
        buffer_append(&out, slice_between(rest, is_library ? name : at));
        buffer_add(&out, is_library ? "0" : "");
        rest = is_library ? name + strcspn(name, "\\/\"") : at;
    }
    buffer_add(&out, rest);
    return slice_is(buffer_slice(&out), instruction) ? NULL : buffer_keep(&out, ctx);
}

static const char *scrub_instruction(void *payload, const char *instruction) {
    if (strstr(instruction, "ADDIN ZOTERO_"))
        return without_libraries(payload, instruction);
    const char *option = shows_file(instruction) ? strcasestr(instruction, "\\p") : NULL;
    if (option)
        return text_format(payload, "%.*s%s", (int)(option - instruction), instruction, option + strlen("\\p"));
    return strpbrk(instruction, "/\\") ? without_folders(payload, instruction) : NULL;
}

/* Office describes a picture by the path that it was taken from. */
static void scrub_attributes(size_t *count, Context *ctx, XmlNode *node) {
    for (const XmlAttribute *item = node->attributes; item; item = item->next) {
        const char *changed = NULL;
        if (text_equal(item->name, "w:instr"))
            changed = scrub_instruction(ctx, item->value);
        else if (text_in(item->name, "descr title name alt o:title o:href href tooltip w:tooltip display ax:value") &&
                 is_local(item->value) && !xml_is_any(node, "x:tableColumn x:cacheField"))
            changed = file_name(item->value);
        if (changed)
            xml_set(ctx, node, item->name, changed);
        *count += changed != NULL;
    }
}

/* Takes out all up to the last slash of the texts from `first` to `end`, or else to the end of `top`. */
static bool cut_folders(Context *ctx, XmlNode *first, const XmlNode *end, const XmlNode *top) {
    XmlNode *last = NULL;
    for (XmlNode *node = first; node && node != end; node = xml_find_next(node, top, NULL))
        if (xml_is_any(node, "w:t w:delText") && strpbrk(xml_text(node), "/\\:"))
            last = node;
    if (!last)
        return false;
    for (XmlNode *node = first; node != last; node = xml_find_next(node, top, NULL))
        if (xml_is_any(node, "w:t w:delText"))
            xml_set_spaced_text(ctx, node, "");
    const char *name = xml_text(last);
    while (strpbrk(name, "/\\:"))
        name = strpbrk(name, "/\\:") + 1;
    xml_set_spaced_text(ctx, last, text_copy(ctx, name));
    return true;
}

static void scrub_results(size_t *count, Context *ctx, XmlNode *root) {
    BUFFER(instruction, ctx);
    XmlNode *result = NULL;
    EACH_BELOW (node, root, NULL) {
        if (xml_is(node, "w:fldSimple") && shows_file(text_or(xml_get(node, "w:instr"), "")))
            *count += cut_folders(ctx, node, NULL, node);
        if (xml_is_any(node, "w:instrText w:delInstrText"))
            buffer_add(&instruction, xml_text(node));
        if (!xml_is(node, "w:fldChar"))
            continue;
        if (result)
            *count += cut_folders(ctx, result, node, root);
        bool starts_result = text_equal(xml_get(node, "w:fldCharType"), "separate");
        result = starts_result && shows_file(slice_copy(ctx, buffer_slice(&instruction))) ? node : NULL;
        instruction.size = 0;
    }
}

int scrub_paths(Contents *contents, Json *change) {
    Context *ctx = contents->ctx;
    size_t count = 0;
    EACH (tree, &contents->trees) {
        /* A link to a workbook on a server has its drive's id and its other addresses too. */
        EACH_CHILD (child, xml_child(tree->root, "x:externalBook")) {
            if (!text_equal(xml_local(child), "alternateUrls"))
                continue;
            EACH_CHILD (address, child) {
                Relationship *link;
                TRY(part_relationship(&link, tree->part, xml_get(address, "r:id")));
                if (link && !text_equal(link->id, xml_get(child->parent, "r:id")))
                    part_unlink(tree->part, link);
            }
            xml_remove(child);
        }
        TRY(scrub_links(&count, tree->part));
        EACH_BELOW (node, tree->root, NULL)
            scrub_attributes(&count, ctx, node);
        scrub_results(&count, ctx, tree->root);
        TRY(tree_rewrite_instructions(&count, ctx, tree->root, scrub_instruction, ctx));
    }
    scrub_report(ctx, change, "paths", count);
    return 0;
}
