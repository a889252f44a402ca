/* Lists a workbook's links, and makes new ones. */
#include "xlsx/links/links.h"

#include "base/file.h"
#include "base/number.h"
#include "base/unicode.h"
#include "text/xstring.h"
#include "xlsx/recalc/recalc.h"

#include <libxml/uri.h>

int workbook_links(BookLinks *out, Context *ctx, const Workbook *book) {
    *out = (BookLinks){0};
    EACH_NAMED (node, xml_child(book->root, "x:externalReferences"), "x:externalReference") {
        BookLink link = {(uint32_t)out->count + 1, .reference = node};
        XmlNode *root;
        TRY(part_relationship(&link.own, book->package->main, xml_get(node, "r:id")));
        TRY(part_xml(&root, link.own ? link.own->part : NULL));
        if (link.own && (link.book = xml_child(root, "x:externalBook")))
            TRY(part_relationship(&link.target, link.own->part, xml_get(link.book, "r:id")));
        TRY(LIST_ADD(ctx, out, link));
    }
    return 0;
}

uint32_t token_link(const Token *token) {
    int64_t number;
    bool is_number =
        token->book.size > 2 && integer_parse(&number, (Slice){token->book.data + 1, token->book.size - 2});
    return is_number && number > 0 && number < INT32_MAX ? (uint32_t)number : 0;
}

XmlNode *link_sheet_data(Context *ctx, const XmlNode *link, Slice name) {
    int64_t position = 0;
    EACH_NAMED (sheet, xml_child(link, "x:sheetNames"), "x:sheetName") {
        if (unicode_equal_caseless(name, slice_of(xml_get(sheet, "val"))))
            return xml_child_with(xml_child(link, "x:sheetDataSet"), "x:sheetData", "sheetId",
                                  text_format(ctx, "%" PRId64, position));
        position++;
    }
    return NULL;
}

const char *link_address(Context *ctx, const BookLink *link) {
    const char *target = link->target ? link->target->target : "";
    char *address = context_allocate(ctx, strlen(target) + 1);
    if (!address || !xmlURIUnescapeString(target, 0, address))
        return "";
    for (char *at = address; (at = strchr(at, '\\'));)
        *at = '/';
    return address;
}

const char *book_link_path(Context *ctx, const BookLink *link, const char *home) {
    const char *address = link_address(ctx, link);
    if (!*address || *address == '/' || strchr(address, ':'))
        return NULL;
    const char *folder = path_folder(ctx, text_or(home, ""));
    for (; *folder && text_starts(address, "../"); address += strlen("../"))
        folder = path_folder(ctx, folder);
    return text_format(ctx, "%s%s%s", folder, *folder ? "/" : "", address);
}

static const char *home_of(const Workbook *book) {
    return book->edit && book->edit->calculator ? book->edit->calculator->file_name : NULL;
}

int link_point_at(Workbook *book, BookLink *link, const char *path) {
    Context *ctx = book->ctx;
    Part *part = link->own->part;
    const char *folder = path_folder(ctx, text_or(home_of(book), ""));
    BUFFER(address, ctx);
    for (; *folder && !text_starts(path, text_format(ctx, "%s/", folder)); folder = path_folder(ctx, folder))
        buffer_add(&address, "../");
    xmlChar *escaped = xmlURIEscapeStr((const xmlChar *)path + strlen(folder) + (*folder != 0), (const xmlChar *)"/");
    if (!escaped)
        return call_out_of_memory(ctx->call);
    buffer_add(&address, (const char *)escaped);
    xmlFree(escaped);
    /* Newer versions of Excel keep further addresses of the file beside the first. */
    TRY(part_load_relationships(part));
    while (part->relationships.count)
        part_unlink(part, part->relationships.items[0]);
    EACH_CHILD (child, link->book)
        if (text_equal(xml_local(child), "alternateUrls"))
            xml_remove(child);
    TRY(part_link_external(&link->target, part, "externalLinkPath", buffer_keep(&address, ctx)));
    xml_set(ctx, link->book, "r:id", link->target->id);
    return 0;
}

int workbook_add_link(BookLink *out, Workbook *book, Part *part) {
    Relationship *own;
    BookLinks links;
    TRY(part_link(&own, book->package->main, "externalLink", part));
    xml_build(book->ctx, xml_ensure(book->ctx, book->root, "x:externalReferences"),
              "<x:externalReference r:id=\"%s\"/>", own->id);
    TRY(workbook_links(&links, book->ctx, book));
    NEED(links.count);
    *out = links.items[links.count - 1];
    return 0;
}

int workbook_describe_links(Json **out, Context *ctx, const Workbook *book) {
    BookLinks links;
    TRY(workbook_links(&links, ctx, book));
    *out = links.count ? json_new_array(ctx) : NULL;
    EACH (link, &links) {
        Json *entry = json_add_object(ctx, *out, NULL);
        json_add_count(ctx, entry, "link", link->number);
        json_add_string(ctx, entry, "path", link_address(ctx, link));
    }
    return 0;
}

int workbook_open_other(OtherBook *out, Workbook *book, const char *path) {
    const Host *host = book->edit ? book->edit->host : NULL;
    Package *package;
    *out = (OtherBook){0};
    if (!host)
        return FAIL(book->ctx, QUIRE_INVALID_ARGUMENT, "Make the link with office_edit first.",
                    "%s cannot be opened here", path);
    TRY(host->open_workbook(&package, &out->path, host->self, path));
    TRY(workbook_open(&out->book, package));
    return workbook_calculate_for_reading(out->book, workbook_has_placeholders(out->book));
}

static int find_or_add_link(OtherBook *other, Workbook *book) {
    Context *ctx = book->ctx;
    BookLinks links;
    BookLink added;
    Part *part;
    TRY(workbook_links(&links, ctx, book));
    EACH (link, &links)
        if (!other->link && text_equal(book_link_path(ctx, link, home_of(book)), other->path))
            other->link = link->number;
    if (other->link)
        return 0;
    TRY(workbook_add_part(&part, NULL, book->package->main, "externalLink", "externalLinks/externalLink#.xml",
                          "externalLink", xml_build(ctx, NULL, "<x:externalLink><x:externalBook/></x:externalLink>")));
    TRY(workbook_add_link(&added, book, part));
    other->link = added.number;
    return link_point_at(book, &added, other->path);
}

int workbook_link_to(OtherBook **out, Workbook *book, const char *path) {
    Context *ctx = book->ctx;
    if (!(*out = map_get(&book->other_books, path))) {
        NEED(*out = NEW(ctx, OtherBook));
        TRY(workbook_open_other(*out, book, path));
        if (text_equal((*out)->path, home_of(book)))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Leave the file's name out.", "%s is this workbook", path);
        TRY(map_put(ctx, &book->other_books, text_copy(ctx, path), *out));
    }
    (*out)->is_due = true;
    return (*out)->link ? 0 : find_or_add_link(*out, book);
}

void link_prefix_add(Buffer *out, uint32_t number, const char *first, const char *last) {
    BUFFER(plain, out);
    if (first)
        sheet_prefix_add(&plain, first, last);
    bool is_quoted = plain.size && plain.data[0] == '\'';
    buffer_format(out, "%s[%u]", is_quoted ? "'" : "", number);
    buffer_append(out, first ? slice_from(buffer_slice(&plain), is_quoted) : slice_of("!"));
}

void link_token_add(Buffer *out, const Token *token, uint32_t number) {
    buffer_append(out, slice_between(token->prefix.data, token->book.data));
    buffer_format(out, "[%u]", number);
    buffer_append(out, slice_between(token->book.data + token->book.size, token->prefix.data + token->prefix.size));
    buffer_append(out, token->body);
}

/* Excel writes the folder before the bracket, and it may stand inside as well. */
int link_add_prefix(Buffer *out, Context *ctx, Workbook *book, const Token *token) {
    Slice whole = token_sheet_name(ctx, token->book);
    const char *bracket = memchr(whole.data, '[', whole.size);
    OtherBook *other;
    Sheet *sheet = NULL;
    if (!bracket || token->last_sheet.size || token->kind == TOKEN_TABLE)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Write '[q1/north.xlsx]Plan'!B6, or [north.xlsx]!NAME.",
                    "%.*s is not cells or a name of one sheet of another workbook",
                    SLICE_ARGS(utf8_head(token->text, 120)));
    TRY(workbook_link_to(&other, book,
                         text_format(ctx, "%.*s%.*s", SLICE_ARGS(slice_between(whole.data, bracket)),
                                     SLICE_ARGS(slice_between(bracket + 1, whole.data + whole.size - 1)))));
    if (token->sheet.size)
        TRY(workbook_sheet(&sheet, other->book, slice_copy(ctx, token_sheet_name(ctx, token->sheet))));
    link_prefix_add(out, other->link, sheet ? sheet->name : NULL, NULL);
    return 0;
}
