/* Typed references to clauses: "Section 1.2(a)", "Clauses 3, 4 and 7", "paragraphs 2.1 to 2.4"; and to sources: "[3,
 * 7]". */
#pragma once

#include "docx/refresh/refresh.h"
#include "text/match.h"

/* These name only what is numbered with the word itself. */
#define PART_WORDS "schedule appendix annex exhibit chapter part attachment"

enum { WIDE_ZERO = 0xFF10 };

/* One number of a reference. The offsets are in the text that was scanned. */
typedef struct Citation {
    size_t phrase_start, phrase_end; /* Of the whole reference, with its word. */
    size_t start, end;
    const char *word;   /* "section", in lower case and singular. "" for a source. */
    const char *number; /* In full: the "(b)" of "1.2(a) and (b)" is "1.2(b)". */
    const char *owner;  /* The "1.2" of "paragraph (b) of clause 1.2", whose number is "(b)". Else NULL. */
    const char *title;  /* What follows the number in “7. Care”, which no word introduces. Else NULL. */
    bool is_foreign;    /* The words around it suggest that it is another document's. */
    bool is_unsure; /* A source that ends a range, brackets that may be something else, or a label whose clause is not
                       said. */
    bool is_wide;   /* It is typed in full-width digits, which `number` has as plain ones. */
    bool is_unsettled; /* It named something else before changes that are pending, and they left it as it was. */
} Citation;

typedef LIST(Citation) CitationList;

static inline bool citation_names_source(const Citation *citation) {
    return !*citation->word;
}

/* As in "paragraph (b)": a label within its owner, or within the clause that cites it. */
static inline bool citation_is_label(const Citation *citation) {
    return *citation->number == '(';
}

/* sources.c */

/* Adds the numbers in the square brackets that start at an offset, if they are such as cite sources. */
int sources_scan(CitationList *out, Context *ctx, Slice text, size_t offset);
/* The entry that a list counts as "[3]", or else as "3." under a heading such as References. NULL if there is none. */
const Numbered *source_target(bool *is_doubtful, const Survey *survey, const Numbered *citing, const char *number);
/* The number that cites an entry. */
const char *source_number(Context *ctx, const Numbered *entry);

/* steps.c */

/* "1.2" for "1.2(a)", and "3.e" for "3.e.2". Nothing for "1.2", whose digits are one number. */
Slice number_above(Slice number);
/* What is left when nothing is above it. */
Slice number_stem(const char *number);
/* "3.e.2" for the clause "3(e)(2)", or for a heading "(2)" under "e)" under "3". It must have a name. */
const char *clause_in_steps(Context *ctx, const Numbered *clause);
/* The first clause whose path is a number with letters, once that is written in steps; or NULL. */
const Numbered *clause_by_steps(const Survey *survey, Slice number);
/* Whether it names a counted clause with stops that the list does not show. */
bool citation_is_in_steps(const Survey *survey, const XmlNode *paragraph, const Citation *citation);

/* citations.c */

/* Its words up to its number, for a message: "Sections 2", or a source's whole brackets. */
const char *citation_phrase(Context *ctx, const Citation *citation, const char *text);
int citations_scan(CitationList *out, Context *ctx, Slice text);
/* Whether the text after a reference is "of the Companies Act" or "in the Guide", but not "of this Agreement" or "in
 * full". */
bool names_another(Slice text);
/* Whether the text before a reference ends in a name such as "the Guide (", "Smith 2010, " or "ISO 9001 ". */
bool ends_with_a_source(Slice text);
/* Whether it is a paragraph's own typed number, as in "Section 5. Payment". */
bool citation_is_title(const Citation *citation, Slice text);
/* Whether its word is one for a clause, and not for a schedule or the like, which may be a file of its own. */
bool citation_names_clause(const Citation *citation);
/* The runs that show the results of cross-references and tables of contents. */
int live_runs(Map *out, Context *ctx, const Survey *survey);
/* The paragraphs of the body and of the notes. */
int citing_paragraphs(NodeList *out, Context *ctx, DocumentEditor *editor);

/* targets.c */

/* The clause that a citation in a paragraph means, or NULL. `rest` is what is left of its number, as the "(a)" that
 * stands within the text of 1.2. `is_doubtful` is set if another clause may as well be meant. */
const Numbered *citation_target(const char **rest, bool *is_doubtful, const Survey *survey, const XmlNode *paragraph,
                                const Citation *citation);
/* The same, but it may also be a clause or a heading whose number is typed. */
const Numbered *citation_any_target(const char **rest, bool *is_doubtful, const Survey *survey,
                                    const XmlNode *paragraph, const Citation *citation);

/* corrections.c */

typedef enum Remedy { REMEDY_NONE, REMEDY_CORRECT, REMEDY_LIST, REMEDY_REFUSE } Remedy;

/* What becomes of a typed reference. */
typedef struct Verdict {
    Remedy remedy;
    const char *now;    /* The number of what it named, or NULL if that is gone. */
    const char *unless; /* Why one that is listed may be right after all, or NULL. */
} Verdict;

/* The references of the paragraph that is in `editor->line`. */
typedef struct Citing {
    DocumentEditor *editor;
    const Map *live; /* As live_runs gives them. */
    XmlNode *paragraph;
    CitationList citations;
} Citing;

/* What clauses, captions and notes each know of the references to them. */
typedef struct ReferenceKind {
    const char *noun;
    /* Reads the paragraph and fills `citations`, or leaves those empty to pass it over. */
    int (*read)(void *self, Citing *citing);
    Verdict (*judge)(void *self, const Citing *citing, const Citation *citation);
} ReferenceKind;

/* Corrects, refuses or lists each typed reference of a kind. `now` is a survey of the document as it is. */
int citations_follow(DocumentEditor *editor, const Survey *now, const ReferenceKind *kind, void *self);
/* Takes out those whose number a field shows. */
void citations_drop_live(CitationList *citations, const Map *live, const Passage *line);
/* Whether they have the same numbers. `one` may be NULL. */
bool citations_are_alike(const CitationList *one, const CitationList *other);
/* Whether some of its number is a tracked insertion. */
bool citation_is_pending(const Passage *line, const Citation *citation);

/* stale.c */

/* What a clause of an earlier survey has become in a later one. NULL if it is gone. */
const Numbered *clause_successor(Survey *after, const Numbered *old);
/* Records in `editor->before` what each paragraph cites. */
int stale_references_note(DocumentEditor *editor);
/* Corrects, refuses or lists the typed references whose clause has had another number since the edit began. */
int stale_references_find(DocumentEditor *editor, Survey *after);
/* The same around accepting and rejecting, which renumber what the references were written for. */
int stale_references_prepare(DocumentEditor *editor);
int stale_references_settle(DocumentEditor *editor, Survey *after);
