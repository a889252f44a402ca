/* Finding the texts that are to go, and what stands in for them where a name has rules of its own.
 *
 * One text always gets the same stand-in, in every part and nested package, so whatever refers to a name still does. */
#pragma once

#include "calc/address.h"
#include "privacy/contents.h"
#include "text/match.h"

typedef enum TextForm {
    AS_TEXT,
    AS_KEY,        /* Texts that differed still differ, since something looks them up: cells, columns, labels. */
    AS_IDENTIFIER, /* So do these: a defined name, a table or a bookmark. */
    AS_SHEET,
    AS_QUOTED, /* In a field's instruction or a number format, where a quote would end it. */
    AS_ADDRESS,
    TEXT_FORMS
} TextForm;

typedef struct Target {
    const char *find;
    Matcher *matcher;
    Matcher *bare; /* Finds it whatever accents either has. NULL for a pattern. */
    bool is_found;
} Target;

typedef struct Redactor {
    Context *ctx;
    LIST(Target) targets;
    bool has_patterns, may_match_numbers;
    bool spares_words; /* The call has not said whether a match within a word counts. */
    const char *stand_ins[TEXT_FORMS];
    bool is_searching; /* Matches are counted, and nothing is changed. */
    size_t count;
    const char *part, *first_part; /* Where it is, and where it first found something. */
    MatchList matches;             /* In the latest text, in order. */
    int status;                    /* The first failure. */
    Map given[TEXT_FORMS], taken[TEXT_FORMS];
    Map charted; /* The cells whose numbers a chart shows as a match. */
} Redactor;

/* redactor.c */

int redactor_open(Redactor **out, Context *ctx, const Json *op);
/* Whether a text has a match. It counts nothing. */
bool redactor_sees(Redactor *redactor, Slice text);
/* Counts something that was found. True if it is to be changed now. */
bool redactor_count(Redactor *redactor, size_t count);
/* Finds and counts the matches. True if there are some to act on, in `redactor->matches`. */
bool redactor_find(Redactor *redactor, Slice text, TextForm form);
/* The text with its stand-ins; NULL if it stays. */
const char *redact_string(Redactor *redactor, const char *text, TextForm form);

/* words.c */

/* Whether a match that takes no notice of accents is `find` in another spelling, and not some other word. */
bool is_other_spelling(Slice text, const Match *match, const char *find);
/* Sets `status` if one of `matches`, which are in this prose, may be part of another word only by chance. */
void redactor_refuse_cut_words(Redactor *redactor, Slice text);

/* codes.c: as redact_string, for text with a syntax. */

const char *redact_formula(Redactor *redactor, const char *formula);
const char *redact_instruction(Redactor *redactor, const char *instruction);
const char *redact_number_format(Redactor *redactor, const char *code);
const char *redact_address(Redactor *redactor, const char *address);

/* runs.c: text that lies in several elements. */

/* A w:p, a:p, x:si or the like: as it reads, as it read before its tracked changes, and with its hidden text. */
int redact_passage(Redactor *redactor, const XmlNode *node, unsigned options, TextForm form);
/* The instructions of the fields, and the equations, below a node. */
int redact_fields_and_equations(Redactor *redactor, XmlNode *root);

/* trees.c */

/* All the XML of a package but its sheets' cells. `cells` is the form of a workbook's texts. */
int redact_trees(Redactor *redactor, Contents *contents, TextForm cells);

/* charts.c */

/* The points of a chart that show as a match. It leaves any other tree alone. `outer` names the part's package. */
int redact_chart_figures(Redactor *redactor, Part *part, const XmlNode *root, const char *outer);
/* Whether such a point stands for this cell. `workbook` names its package as `outer` does. */
bool redactor_has_charted(const Redactor *redactor, const char *workbook, Address cell, double number);

/* markup.c */

/* The attributes and texts of a tree that the walk has no rule for. `own_styles` has the ids of Office's styles. */
int redact_markup(Redactor *redactor, XmlNode *root, const Map *own_styles);

/* encoded.c */

int redact_field_data(Redactor *redactor, XmlNode *data);
/* VML keeps a zipped copy of a shape in an attribute. Word does without it, so it goes whatever it has. */
int redact_shape_copy(Redactor *redactor, XmlNode *shape, const XmlAttribute *copy);
/* As redact_string, for what a value says if it is base64. */
const char *redact_encoded(Redactor *redactor, const char *value);

/* workbook.c */

/* redact_trees and the cells. Adds to `frozen` the formulas that became their values. */
int redact_workbook(Redactor *redactor, const Edit *outer, Package *package, Json *frozen);

/* bytes.c */

/* Whether bytes of no known format hold a match: as UTF-8, Latin-1 or UTF-16, and in what is deflated among them. */
int bytes_have_match(bool *out, Redactor *redactor, Slice bytes);
