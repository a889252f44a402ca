/* An Open Packaging Conventions file: parts, their content types and the relationships between them.
 *
 * Changes stay in memory until package_save, which copies every other entry without inflating it. */
#pragma once

#include "base/map.h"
#include "opc/chunk.h"
#include "opc/xml.h"

typedef struct Package Package;
typedef struct Calculator Calculator;
typedef struct Part Part;

typedef struct Relationship {
    const char *id;
    const char *kind;   /* The last word of its type: "worksheet", "image". */
    const char *target; /* As the file has it. */
    bool external;
    Part *part; /* NULL when it is external, or the part is missing. */
    XmlNode *node;
} Relationship;

typedef LIST(Relationship *) RelationshipList;
typedef LIST(Part *) PartList;

struct Part {
    Package *package;
    const char *name; /* As in the archive: "xl/workbook.xml". */
    bool removed;

    /* The rest is the package layer's own. */
    int64_t entry; /* In the archive, while that holds the content; else -1, and `chunks` holds it. */
    ChunkList chunks;
    XmlNode *root; /* Once parsed. If its document has changed, it is the content. */
    uint64_t inflated;
    bool relationships_loaded, unlinked, reachable;
    RelationshipList relationships;
    Map relationships_by_id, relationships_by_url, relationships_by_kind; /* The last two hold the first of each. */
};

struct Package {
    Context *ctx;
    bool strict;
    Part *root; /* Stands for the package itself in relationships. It is not among `parts`. */
    Part *main;
    PartList parts; /* In the archive's order, removed ones too. */
    /* Set on a workbook that is only read, to calculate it in memory if it asks for that. See format/format.h. */
    const Calculator *calculator;

    /* The rest is the package layer's own. */
    struct zip *archive;
    Map parts_by_key, overrides, next_numbers;
    Map missing_by_key; /* What relationships lead to in vain, once a part has been numbered. */
    bool knows_missing;
    XmlNode *types;
    uint64_t inflated;
};

/* The descriptor must stay open as long as the context lives. */
int package_open(Package **out, Context *ctx, int file);
int package_open_bytes(Package **out, Context *ctx, Slice bytes);
/* From the embedded files below a folder such as "docx/blank/". */
int package_from_resources(Package **out, Context *ctx, const char *folder);
/* Writes it to an empty file. It can be changed further and saved again. */
int package_save(Package *package, int file);
/* Saves it to a temporary file, which lives as long as the package. */
int package_save_temporary(int *out, Package *package);

/* Parts */

/* Whatever the letter case, percent-encoding or leading slash. NULL if there is none. */
Part *package_find(Package *package, const char *name);
/* An empty part. A '#' in `name` stands for the lowest free number: "word/media/image#.png". */
int package_add(Part **out, Package *package, const char *name, const char *content_type);
/* Adds an XML part with this root, which has no other use afterwards, and a relationship to it. `link` may be NULL. */
int package_add_xml(Part **out, Relationship **link, Part *from, const char *kind, const char *name,
                    const char *content_type, XmlNode *root);
/* Takes it, its content type and its own relationships out. To drop what only it used as well, use part_unlink. */
int part_remove(Part *part);
/* "" if it has none. */
const char *part_content_type(Part *part);
int part_set_content_type(Part *part, const char *content_type);
bool part_is_changed(const Part *part);

/* Content */

/* The root element, parsed once and kept. Change it to change the part. NULL for a NULL part. */
int part_xml(XmlNode **root, Part *part);
/* The same for reading only, parsed into `scratch` and not kept, unless the part is parsed already. */
int part_peek_xml(XmlNode **root, Context *scratch, Part *part);
int part_read(Buffer *out, Part *part);
int part_set_bytes(Part *part, Slice bytes);
int part_set_xml(Part *part, XmlNode *root);
/* Writes a changed tree into the part's chunks. Reading and saving do so by themselves. */
int part_pack(Part *part);
/* The chunks must live as long as the package. */
void part_set_chunks(Part *part, ChunkList chunks);

/* Streams a part under the limits. It lives as long as `ctx`. */
typedef struct PartReader PartReader;
int part_reader_open(PartReader **out, Context *ctx, Part *part);
/* What the archive says, which may be a lie; 0 for a part that is not in one. */
uint64_t part_reader_declared_size(const PartReader *reader);
/* Appends the next bytes. It appends none only at the end. */
int part_reader_next(Buffer *out, PartReader *reader);

/* Relationships */

/* Loads them, after which `part->relationships` can be read. */
int part_load_relationships(Part *part);
/* Each gives NULL when there is none. */
int part_relationship(Relationship **out, Part *part, const char *id);
int part_target(Part **out, Part *part, const char *id);
int part_related(Part **out, Part *part, const char *kind);
int part_related_xml(XmlNode **root, Part *part, const char *kind);
/* `kind` is the last word of a standard type, or a whole type URI. An equal relationship is used again. */
int part_link(Relationship **out, Part *from, const char *kind, Part *to);
int part_link_external(Relationship **out, Part *from, const char *kind, const char *url);
/* On saving, its target goes too unless something else leads there, and so on down. */
void part_unlink(Part *from, Relationship *relationship);
int part_unlink_kind(Part *from, const char *kind);
/* Removes now the parts that part_unlink has cut off, as saving would. */
int package_sweep(Package *package);
/* Gives an external one another address. */
int part_readdress(Part *from, Relationship *relationship, const char *url);
/* Points a relationship at another part. */
void part_relink(Part *from, Relationship *relationship, Part *to);
