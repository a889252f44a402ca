/* What the files of the preview share. */
#pragma once

#include "engine/layout.h"
#include "preview/preview.h"
#include "tools/pointed.h"

/* Where a page of an edition has been converted to. */
typedef struct Leaf {
    const Pdf *pdf; /* NULL until it has been. */
    size_t page;
} Leaf;

/* One version of a file, copied and opened, so that it stays as it is while the page reads it piece by piece. It has a
 * call of its own, and is used by one question at a time. */
typedef struct Edition {
    Call call;
    Context ctx;
    ToolCall tool;
    const char *path;
    Digest digest;
    bool is_open, has_failed;
    Input input;      /* What office_render would be given. An older format is not modernised, unless it has cells. */
    bool is_editable; /* By office_edit. Only then has a deck or a document a scene. */
    Scene scene;
    Leaf *leaves;
    size_t leaf_count;
    Context *conversions; /* Holds the PDFs of the leaves. */
    size_t conversion_count;
    PdfMap map; /* Unless it is a deck with a scene. */

    pthread_mutex_t turn;
    /* These are under the preview's lock. */
    size_t users;
    bool is_dropped;
    struct Edition *next;
} Edition;

/* What one page has selected. */
typedef struct Held {
    uint64_t number; /* 0 while it is free. */
    Pointed pointed;
    Json *mark; /* These live in `memory`. */
    const char *path, *page_id;
    Context memory;
} Held;

enum { MOST_HELD = 16 };

void held_forget(Held *held);

struct Preview {
    quire_composition *composition;
    const Watched *watched;
    pthread_mutex_t lock;
    Edition *editions; /* The latest to be used is first. */
    Held held[MOST_HELD];
    uint64_t selections; /* How many there have been. */
    Call call;
};

/* One question. */
typedef struct Question {
    Context *ctx;
    Preview *preview;
    const Json *arguments;
    const char *path; /* Resolved, and within what is shown. */
    Edition *edition; /* For those about one. Then `ctx` belongs to its call. */
    Json *answer;
} Question;

/* Waits for its turn at the version of a path that has this SHA-256, or with NULL at the file as it is now. */
int edition_take(Edition **out, Context *ctx, Preview *preview, const char *path, const char *sha256);
/* One that has failed may be half made, and is opened afresh next time. */
void edition_give_back(Edition *edition, Preview *preview, bool has_failed);
/* Drops those of a path, or with NULL all. */
void editions_drop(Preview *preview, const char *path);
/* A call with no arguments, for the tools' shared steps. */
int preview_tool_call(ToolCall *out, Context *ctx, const Preview *preview);
bool version_is_a_file(const Json *version);
/* A new package of the edition, to be changed and thrown away. It lives in `ctx`. */
int edition_copy(Input *out, Context *ctx, Edition *edition);

/* Whether a name is of a kind that a folder's preview shows. */
bool name_is_shown(Context *ctx, const char *path);

/* The answers */
int answer_files(Question *question);
int answer_stamp(Question *question);
int answer_pages(Question *question);
int answer_picture(Question *question);
int answer_places(Question *question);
int answer_changes(Question *question);
int answer_history(Question *question);
int answer_restore(Question *question);
int answer_findings(Question *question);
int answer_select(Question *question);
int answer_selection(Question *question);
int answer_unselect(Question *question);

/* Lists [id, first page, last page, row] for each paragraph that was found on the pages. */
int paragraphs_describe(Json *out, Context *ctx, const Edition *edition);
/* Adds {id, text, box} for each piece of a paragraph on a page. */
int paragraphs_place(Json *out, Context *ctx, const Edition *edition, const Pdf *pdf, size_t page);
