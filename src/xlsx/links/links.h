/* Links to other workbooks. A formula names one by its number, as in [1]Plan!A1, and the link stores the values of the
 * cells that are read through it. */
#pragma once

#include "format/format.h"
#include "xlsx/names.h"

typedef struct BookLink {
    uint32_t number;
    XmlNode *reference;   /* Its x:externalReference. */
    Relationship *own;    /* From the workbook to its part. */
    XmlNode *book;        /* Its x:externalBook; NULL for a DDE or an OLE link. */
    Relationship *target; /* From its part to the file; or NULL. */
} BookLink;

typedef LIST(BookLink) BookLinks;

/* A workbook of the workspace that this edit has opened. */
typedef struct OtherBook {
    Workbook *book;
    const char *path;
    uint32_t link; /* The number of the link to it; 0 if there is none. */
    bool is_due;   /* That link's values are to be read anew. */
} OtherBook;

int workbook_links(BookLinks *out, Context *ctx, const Workbook *book);
/* The number in a token such as [1]Plan!A1; 0 if it names no link. */
uint32_t token_link(const Token *token);
/* The x:sheetData that an x:externalBook stores for a sheet, or NULL. */
XmlNode *link_sheet_data(Context *ctx, const XmlNode *link, Slice name);
/* The link's file as the workbook names it, with / and no percent signs. */
const char *link_address(Context *ctx, const BookLink *link);
/* The same as a path of the workspace, for a workbook at `home`. NULL if it is absolute. */
const char *book_link_path(Context *ctx, const BookLink *link, const char *home);
/* Points a link of `book` at a path of the workspace. */
int link_point_at(Workbook *book, BookLink *link, const char *path);
/* Lists a part, which is an x:externalLink, as the next link. */
int workbook_add_link(BookLink *out, Workbook *book, Part *part);
/* [{link: 1, path}] */
int workbook_describe_links(Json **out, Context *ctx, const Workbook *book);

/* Opens another workbook with its values, for the life of the call. Each opening may be changed on its own. */
int workbook_open_other(OtherBook *out, Workbook *book, const char *path);
/* The workbook at that path, and a link to it, which is made if need be. Its values become due. */
int workbook_link_to(OtherBook **out, Workbook *book, const char *path);
/* For a token that is typed with a file's name: writes its prefix as it is stored. */
int link_add_prefix(Buffer *out, Context *ctx, Workbook *book, const Token *token);
/* "[1]Plan!", or with no sheet "[1]!". */
void link_prefix_add(Buffer *out, uint32_t number, const char *first, const char *last);
/* Writes a token's text with another number. */
void link_token_add(Buffer *out, const Token *token, uint32_t number);
/* Makes a link due if the edit reads a range through it that it has not stored. Fails if its file is not at hand. */
int workbook_require_linked_ranges(Workbook *book);
/* Stores the values of the links that are due, and outdates the formulas that read them. */
int workbook_update_due_links(Workbook *book);
/* After an edit: removes the stored cells that formulas of the `original` file read, and that none reads now. */
int workbook_sweep_links(Workbook *book, int original);
