/* Keeping what is derived in step with an edit: fields, tables of contents, page numbers and bound data.
 *
 * A field is rewritten only if the edit changed what it should show, so one that was stale before stays as it was. */
#pragma once

#include "docx/core/address.h"
#include "docx/core/track.h"
#include "docx/fields.h"

/* A paragraph of the body, or an item within one. */
typedef struct Numbered {
    XmlNode *node;
    size_t place;             /* How many come before it. */
    const char *label, *path; /* "(a)" and "7.2(a)", without a final stop; NULL if it has no number. */
    const char *shown;        /* The label as it stands. */
    const char *typed;        /* The "7.2" that is typed at the start of one that has no path. */
    const char *name;         /* What references call it: its path, or else a "7.2" or "Chapter 3" in its text. */
    bool is_counted;          /* It has no path, and a field shows its name. */
    bool has_changes;         /* It has no path, and tracked changes that may be to its name. */
    int heading_level;
    const struct Numbered *heading; /* The one that it is under. */
    const struct Numbered *parent;  /* The clause that it is under. */
    struct Numbered *twin;          /* The next with the same number. */
    const void *series;             /* The list that it is in, or else the last before it. */
    bool has_children;
    const XmlNode *opening; /* Its first w:t, if it has a number. */
    const char *moved_text; /* All its words, if it is at either end of a tracked move. */
    /* An item is the "(b)" that a LISTNUM field shows amid a paragraph's text. Its `node` begins that field. */
    const struct Numbered *holder; /* An item's paragraph. */
    struct Numbered *next_item;    /* A paragraph's first item, or the one after an item. */
} Numbered;

typedef struct Entry {
    XmlNode *target;
    int level;
    const char *text; /* With its number and a tab before it. */
    bool omits_page;
    bool is_whole; /* Its words are all that its target shows. */
} Entry;

typedef LIST(Entry) EntryList;

typedef struct Captions Captions;
typedef struct Notes Notes;

struct Survey {
    Context *memory; /* Its own, with all that is worked out from it. Release it when the survey has served. */
    FieldList fields;
    LIST(Numbered *) paragraphs;
    Map by_node, by_path, by_text; /* Each a Numbered. The last is filled when it is needed. */
    Map typed;                     /* By a number that is typed at its start: a Numbered, which has no path. */
    Map by_typed_name;             /* Like by_path, for those whose name is typed or a field shows. */
    Map starts, ends;              /* Of bookmarks: by name in lower case, and by id. */
    Map values;                    /* By a field's begin: what it should show, or "" if that is unknown. */
    Map note_numbers;              /* By reference. It is filled when it is needed. */
    Map entries;                   /* By a table of contents' begin: its EntryList. */
    Map styled;                    /* By a style's name: the texts that have it, if a running head asks for them. */
    Map sourced;                   /* By their begin: the running heads that show one of those texts. */
    Map citations;                 /* By a paragraph: its CitationList. Only in `editor->before`. */
    Captions *captions;            /* Only in `editor->before`. */
    Notes *notes;                  /* Likewise. */
};

/* survey.c */

int survey_take(Survey **out, DocumentEditor *editor);
/* Only the numbers, as they would be with every tracked change rejected. */
int survey_take_rejected(Survey **out, DocumentEditor *editor);
/* The same, with the numbers that are typed or that fields show as well. It takes a copy of the body. */
int survey_take_rejected_text(Survey **out, DocumentEditor *editor);
/* The words of a paragraph that has moved as a tracked change, at either end; NULL for any other. */
const char *moved_text_of(Context *ctx, const XmlNode *paragraph);

/* referred.c */

/* What a REF field should show now. NULL if quire cannot tell. */
const char *survey_reference(DocumentEditor *editor, const Survey *survey, const Field *field);
/* The same for a STYLEREF in the body that names a heading's style, and for a NOTEREF. */
const char *survey_style_reference(const Survey *survey, const Field *field);
int survey_note_reference(const char **out, DocumentEditor *editor, Survey *survey, const Field *field);
/* Fills `note_numbers`, unless that is done. */
int survey_number_notes(Survey *survey, const DocumentEditor *editor);
/* Fields name a built-in style in the language of the Word that wrote them, as "Titre 2". 0 if it is no heading's. */
int heading_level_of_name(Slice name);

/* entries.c */

int survey_entries(EntryList *out, DocumentEditor *editor, const Survey *survey, const Field *field);

/* The label of the captions that a table lists, or NULL for one that lists headings. */
const char *contents_caption_label(const Field *contents);
/* Whether a run of a heading is one that its line in the contents shows. */
bool entry_shows_run(const Document *document, const XmlNode *paragraph, const XmlNode *run);

/* refresh.c */

/* Refreshes SEQ, REF and TOC fields, and notes typed references whose target has a new number. */
int refresh_fields(DocumentEditor *editor);
int field_set_result(DocumentEditor *editor, const Field *field, const char *text);
/* Whose tracked change a new result is. That of a field which is a pending insertion belongs to whoever inserted it, so
 * that the two go together. */
const char *field_author(const DocumentEditor *editor, const Field *field);

/* rejected.c */

/* Records what each field shows, by its begin. */
int fields_note_results(Map *out, Context *ctx, DocumentEditor *editor);
/* Refreshes the fields that rejecting some changes has outdated. */
int fields_follow_rejection(DocumentEditor *editor, const Map *results, bool is_by_author);

/* retyped.c */

/* Sees to it that Word's next update of a field does not undo a change to its result. */
int retyped_fields_settle(DocumentEditor *editor);

/* note_references.c */

/* The first records in `editor->before` the typed references to notes. The second corrects, refuses or lists those
 * whose note has had another number since. */
int note_references_note(DocumentEditor *editor);
int note_references_check(DocumentEditor *editor, Survey *after);

/* running_heads.c */

/* The last step of a survey. */
int running_heads_note(DocumentEditor *editor, Survey *survey);
/* Rewrites each STYLEREF that shows a text which the edit took away, or with `also_stale` one that was gone before. */
int running_heads_refresh(DocumentEditor *editor, Survey *now, bool also_stale);

/* typed_numbers.c */

/* Refuses an edit that leaves a typed "7.1" under a counted 8, or a typed "5." after a counted 5. `earlier` may be
 * NULL. */
int typed_numbers_check(DocumentEditor *editor, const Survey *earlier, const Survey *after);

/* typed_order.c */

/* Call the first before a move. The second refuses a call whose moves have left a typed "3." before "2.". */
int typed_order_note(DocumentEditor *editor);
int typed_order_check(DocumentEditor *editor);
/* Notes new blocks, so that the check also refuses one that has the number of the next. Their labels get the tab that
 * those around the place have. */
int typed_order_add(DocumentEditor *editor, XmlNode *holder, const Place *place);

/* anchors.c */

int bookmark_add(DocumentEditor *editor, const char *name, XmlNode *first, XmlNode *last);
/* One that no bookmark has. */
const char *bookmark_new_name(DocumentEditor *editor, const char *prefix);
/* Makes some runs the result of a new field. */
void field_put_around(DocumentEditor *editor, const NodeList *runs, const char *instruction);
/* A hidden bookmark around a paragraph, or with `label_only` around a caption's "Figure 1" or a typed "5.1". It
 * is made if need be. */
int bookmark_of(const char **name, DocumentEditor *editor, XmlNode *paragraph, const char *prefix, bool label_only);
/* The field that shows a bookmark's "number", "text" or "page". With NULL, its number if it has one. */
const char *reference_instruction(DocumentEditor *editor, const char *bookmark, const char *show);
/* Points the new links to #heading at bookmarks. */
int anchors_resolve(DocumentEditor *editor);

/* contents.c */

int contents_refresh(DocumentEditor *editor, const Survey *survey, const Field *field);
/* Whether its lines are those of the entries, page numbers aside. */
int contents_are_current(bool *out, Context *ctx, const Field *field, const EntryList *entries);

/* pages.c */

/* Records the page set-up and the breaks, if the document shows page numbers. The second says whether they changed. */
void pages_note(DocumentEditor *editor);
bool pages_have_changed(const DocumentEditor *editor);
/* Fills in the new PAGEREF fields, and after such a change all, from a layout by the engine. With no engine it has Word
 * do so when it opens the file. */
int refresh_pages(DocumentEditor *editor);

/* bindings.c: Word shows a bound control's data, not its text, so the two have to change together. */

int bindings_note(DocumentEditor *editor);
int bindings_write(DocumentEditor *editor);

/* Records the order of the references to notes, and after the edit renumbers the notes if it has changed. */
int notes_take_order(DocumentEditor *editor);
int notes_keep_order(DocumentEditor *editor);
