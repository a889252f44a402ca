/* Streams the children of one large element, such as sheetData, as bytes, and parses what stands around it as a tree.
 * This only finds where elements end. What is in them is for a scanner, or for libxml2, to judge. */
#pragma once

#include "opc/package.h"

/* So many NULs follow the bytes in memory, which lets a scanner read several at a time. */
enum { RECORDS_PADDING = 32 };

/* How to put an element of the container into a document of its own, and how to spell a new one. */
typedef struct RecordScope {
    const char *part_name;
    Slice opening, closing; /* The tags of the root and the container. */
    Slice prefix;           /* The container's, such as "x:". Mostly empty. */
} RecordScope;

typedef struct Records {
    Context *ctx;
    PartReader *reader; /* NULL once all is in `bytes`. */
    Buffer bytes;       /* What has been read and not yet dropped. */
    size_t at;          /* Where the next record is looked for. */
    uint64_t dropped, declared_size;
    Slice head; /* The part up to the first record. */
    RecordScope scope;
    size_t usual_width; /* How many children the last record had. */
    bool has_container, ended;
} Records;

/* `container` is the local name of the root or of a child of it. With none in the part, there are no records. */
int records_open(Records **out, Context *ctx, Part *part, const char *container);
/* Streams records that are in memory. */
int records_open_bytes(Records **out, Context *ctx, const RecordScope *scope, Slice bytes);

/* What is in memory from the next record on, topped up to hold most records whole. */
int records_peek(Slice *out, Records *records);
/* Takes the next element. `before` is the space and comments that led to it. After the last, `element` has no data. */
int records_next(Slice *element, Slice *before, Records *records);
/* Passes over the rest of the container, unless it is longer than `most` bytes. */
int records_skip(Records *records, uint64_t most);
/* Parses one element with libxml2. */
int records_parse(XmlNode **element, Context *ctx, const RecordScope *scope, Slice bytes);

/* The part as a tree with an empty container: as far as the container, or all of it, skipping the records left. */
int records_head(XmlNode **root, Context *ctx, const Records *records);
int records_frame(XmlNode **root, Context *ctx, Records *records);
