/* A paragraph or a cell's text in any of the three formats: runs with their looks, and what stands between them.
 *
 * A passage is read from XML, or parsed from what a caller wrote. It is flat: a link is an opening piece, the pieces
 * of its words, and a closing piece. One that was read points into its tree, and holds until that changes. */
#pragma once

#include "base/map.h"
#include "opc/package.h"

/* Stands in a passage's text for what no match may span, such as a picture. No UTF-8 has this byte. */
#define BARRIER '\xFF'

typedef enum Mark {
    MARK_BOLD = 1,
    MARK_ITALIC = 2,
    MARK_STRUCK = 4,
    MARK_RAISED = 8,
    MARK_LOWERED = 16,
    MARKS_OF_MEANING = MARK_STRUCK | MARK_RAISED | MARK_LOWERED, /* Without them a text says something else. */
    MARKS_SHOWN = MARK_BOLD | MARK_ITALIC | MARKS_OF_MEANING,
    /* These can be written, and are not read. */
    MARK_UNDERLINED = 32,
    MARK_HIGHLIGHTED = 64,
    MARK_CODE = 128,
} Mark;

typedef enum PieceKind {
    PIECE_TEXT,      /* A w:t, a:t or x:t, which can be cut. */
    PIECE_CHARACTER, /* An element that stands for text, such as w:tab, w:sym or a:fld. */
    PIECE_OBJECT,
    PIECE_OPEN,
    PIECE_CLOSE
} PieceKind;

typedef enum PieceRole {
    PIECE_PLAIN,
    PIECE_LINK,
    PIECE_FIELD,   /* Office works out its text. As an object, it is the half of one that spans paragraphs. */
    PIECE_CONTROL, /* Holds typed words: a content control, a form field, the base of a phonetic guide. */
    PIECE_NOTE,
    PIECE_COMMENT,
    PIECE_EQUATION,
    PIECE_GRAPHIC,
    PIECE_BREAK,
    PIECE_CHECK_BOX,
    PIECE_ANCHOR, /* One end of a bookmark, a comment's range or a permission. */
    PIECE_HYPHEN  /* An optional one. */
} PieceRole;

typedef struct Piece {
    PieceKind kind;
    PieceRole role;
    Slice text;         /* As the page shows it; of an object, how Markdown spells it. */
    size_t start, size; /* In the passage's text. The size is 0 for what is not a part of that. */
    unsigned marks;
    bool is_symbol; /* Its font shows other characters than those stored. */
    bool is_hidden, is_deleted, is_linked;
    bool is_computed; /* It is the result of a field. */
    XmlNode *node;
    XmlNode *separator;    /* Where a field that opens here ends its instruction. */
    const XmlNode *look;   /* Its w:rPr, a:rPr or x:rPr. */
    const XmlNode *change; /* The tracked insertion or deletion that it lies in. */
    const char *address;   /* A link's, if it has one to show. */
    size_t partner;        /* The position of the other one of an opening and a closing piece. */

    /* For rewriting. */
    const struct Piece *origin; /* In a new passage: the old piece that this is, or whose look it has. */
    bool is_named;              /* In an old one: the new one says where it goes, or that it goes. */
    bool is_whole;              /* It is named as one object, with all that it holds. */
} Piece;

typedef enum Dialect { DIALECT_WORD, DIALECT_DRAWING, DIALECT_SHEET } Dialect;

typedef struct Passage {
    Context *ctx;
    /* These may be NULL, and stay from one reading to the next. */
    Part *part;          /* Has the links' addresses. */
    const Map *styles;   /* A document's, by id. The default paragraph style is under "". */
    const XmlNode *font; /* A cell's x:font. */

    XmlNode *node;
    Dialect dialect;
    Buffer text; /* What a search or an edit sees: the characters, with the tracked changes accepted. */
    LIST(Piece) pieces;
    /* Emphasis that all of a slide's paragraph or a cell has is its look, which Markdown neither shows nor undoes. */
    unsigned shared_marks;

    /* Of one that was parsed. */
    unsigned decided_marks; /* Text that lacks one of these is meant to lack it. */
    bool has_looks;         /* Each text's `origin` says how it looks. */
    bool is_trimmed;        /* It says nothing of the spaces at its ends. */
} Passage;

typedef enum PassageOption {
    PASSAGE_VISIBLE = 1,  /* Hidden runs are no part of the text. */
    PASSAGE_FALLBACK = 2, /* Of alternatives, the second branch is read. */
    PASSAGE_REJECTED = 4, /* The text is as it was before the tracked changes. */
} PassageOption;

/* Declares an empty passage whose text is freed at the end of the scope. */
#define PASSAGE(name, context) CLEANUP(passage_release) Passage name = {.ctx = (context), .text.call = (context)->call}

/* Sets one up inside a longer-lived object. */
int passage_init(Passage *passage, Context *ctx);
void passage_release(Passage *passage);
void passage_clear(Passage *passage);
/* Reads a w:p or anything in one that holds runs, an a:p, or an x:si, x:is or x:text. Text boxes are objects, since
 * their paragraphs are passages of their own. */
int passage_read(Passage *passage, const XmlNode *node, unsigned options);
/* Appends a piece. With `counts` its text, or for an object a barrier, joins the passage's. */
int passage_add(Passage *passage, Piece piece, bool counts);
/* The piece that holds a byte of the text, or else the count of pieces. */
size_t passage_piece_at(const Passage *passage, size_t offset);
/* Whether it has text that is raised, lowered, struck or in a font of symbols. */
bool passage_has_meaning_in_marks(const Passage *passage);

/* Adds the text with its equations as LaTeX, and no marks. */
void passage_add_plain(Buffer *out, const Passage *passage);
/* The same for the json view, in which a symbol that is stored as a private-use code stays that code. */
void passage_add_stored(Buffer *out, const Passage *passage);
/* The same for where marks cannot go: 10⁶, H₂O and 1̶2̶ in Unicode's own characters, as far as it has them. */
void passage_add_literal(Buffer *out, const Passage *passage);
/* Likewise for one text that has these marks. */
void marks_add_literal(Buffer *out, Slice text, unsigned marks);

/* One that Word leaves by itself, where the cursor was or where text was copied. */
static inline bool bookmark_is_incidental(const char *name) {
    return text_equal(name, "_GoBack") || text_starts(name, "_Hlk") || text_starts(name, "OLE_LINK");
}

static inline bool piece_is_text(const Piece *piece) {
    return piece->kind <= PIECE_CHARACTER;
}

/* "the link on \"notice\"" or "the note [^1]", for a message. */
const char *piece_name(Context *ctx, const Passage *passage, const Piece *piece);
/* The text between an opening piece and its partner. */
Slice piece_content(const Passage *passage, const Piece *opening);
/* Whether two runs' properties differ in nothing but language and proofing. */
bool looks_alike(const XmlNode *a, const XmlNode *b);

/* An attribute of an a:hlinkClick, only during an edit: the number of its slide, until it has a relationship. */
#define PENDING_SLIDE "slide"
/* Where an a:hlinkClick leads: a URL, "#3" for a deck's third slide, or NULL. */
int drawing_link_address(const char **out, Context *ctx, Part *part, const XmlNode *click);
/* All the a:p below a node, a line each, as passage_add_stored and as passage_add_literal give them. */
const char *drawing_text(Context *ctx, const XmlNode *top);
const char *drawing_literal_text(Context *ctx, const XmlNode *top);
/* Of an x:font or an x:rPr. */
unsigned sheet_font_marks(const XmlNode *font);
/* Adds what a child of a w:r shows, if it is text. */
void word_add_run_child(Buffer *out, const XmlNode *child);
