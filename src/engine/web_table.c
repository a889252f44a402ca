/* Web pages that pose as workbooks. Excel keeps a cell as text if its style says so, and LibreOffice if `sdnum` does.
 */
#include "base/file.h"
#include "base/unicode.h"
#include "engine/engine.h"

#include <libxml/HTMLparser.h>
#include <libxml/HTMLtree.h>

static bool formats_as_text(Context *ctx, Slice declarations) {
    const char *found = strcasestr(slice_copy(ctx, declarations), "mso-number-format");
    const char *value = found ? found + strlen("mso-number-format") : "";
    value += strspn(value, " \t\r\n:'\"\\");
    return *value == '@' || text_starts(value, "0040");
}

/* Adds the last name of each selector, such as xl65 for "td.xl65", whose rule formats as text. */
static int note_rules(Map *names, Context *ctx, Slice sheet) {
    for (Slice rule, selectors, selector; slice_split(&rule, &sheet, '}');) {
        if (!slice_split(&selectors, &rule, '{') || !formats_as_text(ctx, rule))
            continue;
        while (slice_split(&selector, &selectors, ',')) {
            const char *name = text_after_last(text_after_last(slice_copy(ctx, slice_trim(selector)), '.'), ' ');
            TRY(map_put(ctx, names, text_after_last(name, '\n'), name));
        }
    }
    return 0;
}

static Slice attribute_of(const xmlNode *node, const char *name) {
    const xmlAttr *attribute = xmlHasProp(node, (const xmlChar *)name);
    return slice_of(attribute && attribute->children ? (const char *)attribute->children->content : NULL);
}

static bool is_marked(Context *ctx, const Map *names, const xmlNode *node) {
    bool found = xmlHasProp(node, (const xmlChar *)"x:str") || map_get(names, (const char *)node->name) ||
                 formats_as_text(ctx, attribute_of(node, "style"));
    for (Slice classes = attribute_of(node, "class"), name; slice_split(&name, &classes, ' ');)
        found |= name.size && map_find(names, name);
    return found;
}

static int mark_cells(size_t *count, Context *ctx, Map *names, xmlNode *node) {
    for (; node; node = node->next) {
        const char *name = node->type == XML_ELEMENT_NODE ? (const char *)node->name : "";
        if (text_equal(name, "style") && node->children)
            TRY(note_rules(names, ctx, slice_of((const char *)node->children->content)));
        if (text_in(name, "td th") && !xmlHasProp(node, (const xmlChar *)"x:num") && is_marked(ctx, names, node)) {
            NEED(xmlSetProp(node, (const xmlChar *)"sdnum", (const xmlChar *)"1033;0;@"));
            ++*count;
        }
        if (*name)
            TRY(mark_cells(count, ctx, names, node->children));
    }
    return 0;
}

static void free_page(void *page) {
    xmlFreeDoc(page);
}

int engine_mark_text_cells(int *file, Context *ctx) {
    SCRATCH(scratch, ctx);
    BUFFER(bytes, &scratch);
    Map names = {0};
    size_t count = 0;
    TRY(file_read_all(&bytes, &scratch, *file));
    htmlDocPtr page =
        htmlReadMemory(buffer_text(&bytes), (int)bytes.size, NULL, utf8_is_valid(buffer_slice(&bytes)) ? "UTF-8" : NULL,
                       HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING);
    if (!page)
        return 0;
    TRY(context_defer(&scratch, free_page, page));
    TRY(mark_cells(&count, &scratch, &names, page->children));
    if (!count)
        return 0;
    xmlChar *marked;
    int size;
    htmlDocDumpMemory(page, &marked, &size);
    NEED(marked);
    int status = file_temporary_with(file, ctx, (Slice){(const char *)marked, (size_t)size});
    xmlFree(marked);
    return status;
}
