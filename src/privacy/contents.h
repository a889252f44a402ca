/* All that a package holds, sorted by how it can be read. */
#pragma once

#include "privacy/privacy.h"
#include "xlsx/workbook.h"

enum { DEEPEST_NESTING = 4 };

typedef struct PartTree {
    Part *part;
    XmlNode *root; /* Of a sheet, all but its cells. */
} PartTree;

typedef struct Contents {
    Context *ctx;
    Package *package;
    Workbook *book; /* NULL unless it is one. */
    LIST(PartTree) trees;
    PartList others; /* Pictures, embedded files, and XML that is damaged. */
} Contents;

int contents_open(Contents *out, Package *package);
/* Writes the sheets that have changed into the package. */
int contents_save(Contents *contents);
/* Whether a part holds a package's content types or relationships. */
bool part_is_bookkeeping(const Part *part);

/* NULL if it is no workbook, document or deck. */
const Format *format_of_package(Package *package);
/* Opens an edit of another package, or of the same one anew, whose result is not shown. */
int edit_open_inner(Edit *out, const Edit *outer, Package *package);

/* Office draws it anew when it saves the file. */
int package_blank_thumbnail(Package *package, Part *thumbnail);
/* Excel records the folder that a workbook was saved in. Any other root is left as it is. */
void workbook_forget_folder(XmlNode *root);

/* Shows each instruction of a document's fields whole, however many runs it lies in, and counts those that are given a
 * new text. NULL leaves one as it is. */
typedef const char *(*InstructionRewriter)(void *payload, const char *instruction);
int tree_rewrite_instructions(size_t *count, Context *ctx, XmlNode *root, InstructionRewriter rewrite, void *payload);

/* Whether some attribute in a tree has the id of a relationship. */
bool attribute_names_link(const XmlAttribute *item);
bool tree_uses_relationship(const XmlNode *root, const char *id);
/* Unlinks a relationship, and removes the elements of the part's tree that use it. `root` may be NULL. */
int part_drop_link(Part *part, XmlNode *root, Relationship *link);
/* The same for all of the space-separated kinds. */
int part_drop_related(Part *part, XmlNode *root, const char *kinds);
/* Unlinks those that the tree does not use. They have been loaded. */
void part_drop_unused(Part *part, const XmlNode *root, const char *kinds);
