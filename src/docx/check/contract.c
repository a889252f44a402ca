/* What a contract's reader checks by hand: that each term is defined and used, and that each reference leads somewhere.
 * The terms are found by English words and capitals, so their findings are notes. */
#include "docx/check/contract.h"

#include "base/unicode.h"
#include "docx/core/clauses.h"
#include "docx/refresh/citations.h"

#define DETERMINERS "the any such each all a an its their no other every applicable relevant"
#define NO_TERMS                                                                                                     \
    "Agreement Contract Section Sections Clause Clauses Article Articles Schedule Schedules Exhibit Annex Appendix " \
    "Part Paragraph Party Parties State States Internet English January February March April May June July August "  \
    "September October November December Monday Tuesday Wednesday Thursday Friday Saturday Sunday I"
/* A name with one of these is that of a law, a body or a place. */
#define OF_NAMES                                                                                                  \
    "Act Code Regulation Regulations Convention Directive Rules Court Courts Commission Office Department Union " \
    "United Inc Ltd LLC LLP Limited Corporation Bank Government Federal Association Republic Kingdom Treaty"

enum { LONGEST_TERM = 60 };

typedef struct Term {
    const char *name;
    const XmlNode *paragraph;
    size_t uses;
    bool is_alias; /* It is one of two names for a thing, of which one may go unused. */
} Term;

typedef struct Line {
    XmlNode *paragraph;
    const char *text;
} Line;

typedef struct Contract {
    Check *check;
    Context *ctx;
    DocumentEditor *editor;
    const char *(*place_of)(void *payload, const XmlNode *node);
    void *payload;
    LIST(Line) lines;
    LIST(Term *) defined, undefined;
    Map terms;  /* Each Term, by its name in the singular. */
    Map titles; /* What is named by being a heading or a row's label. */
} Contract;

static bool is_of_word(char c) {
    return is_letter(c) || is_digit(c) || c == '-' || (uint8_t)c == 0xC3 || ((uint8_t)c & 0xC0) == 0x80;
}

static const char *singular(Context *ctx, Slice name) {
    if (name.size > 4 && !memcmp(name.data + name.size - 3, "ies", 3))
        return text_format(ctx, "%.*sy", (int)name.size - 3, name.data);
    name.size -= name.size > 2 && name.data[name.size - 1] == 's';
    return slice_copy(ctx, name);
}

static size_t quote_size(const char *at, bool opens) {
    if (*at == '"')
        return 1;
    return text_starts(at, opens ? "“" : "”") ? strlen("“") : 0;
}

/* “Fee” means, “Fee” or “Fees” has the meaning, and (the “Fee”). */
static bool is_definition(const char *text, const char *opening, const char *after) {
    static const char *const verbs[] = {"mean",     "shall mean",     "will mean",     "has the",
                                        "have the", "shall have the", "will have the", "is ",
                                        "are ",     "include",        "refer"};
    after += strspn(after, " ,");
    for (size_t index = 0; index < COUNT(verbs); index++)
        if (text_starts(after, verbs[index]))
            return true;
    if ((text_starts(after, "or ") || text_starts(after, "and ")) &&
        memmem(after, strnlen(after, LONGEST_TERM), " mean", 5))
        return true;
    int depth = 0;
    for (const char *at = text; at < opening; at++)
        depth = MAX(0, depth + (*at == '(') - (*at == ')'));
    return (depth && (*after == ')' || text_starts(after, "and ") || text_starts(after, "or "))) || opening == text;
}

static int define(Contract *contract, Slice name, const XmlNode *paragraph, bool is_alias) {
    while (name.size && strchr(".,", name.data[name.size - 1]))
        name.size--;
    const char *key = singular(contract->ctx, name);
    Term *term = map_get(&contract->terms, key);
    if (!term) {
        NEED(term = NEW(contract->ctx, Term));
        *term = (Term){slice_copy(contract->ctx, name), paragraph, 0, is_alias};
        TRY(map_put(contract->ctx, &contract->terms, key, term));
        TRY(LIST_ADD(contract->ctx, &contract->defined, term));
    }
    return 0;
}

static int find_definitions(Contract *contract, const Line *line) {
    const char *means = strstr(line->text, " means ");
    if (means && means - line->text < LONGEST_TERM && is_capital(*line->text) &&
        !memchr(line->text, '.', (size_t)(means - line->text)) &&
        is_capital(*text_after_last(slice_copy(contract->ctx, slice_between(line->text, means)), ' ')))
        TRY(define(contract, slice_between(line->text, means), line->paragraph, false));
    for (const char *at = line->text; *at; at++) {
        const char *start = at + quote_size(at, true), *end = start;
        if (start == at || !is_capital(*start))
            continue;
        while (*end && !quote_size(end, false) && end - start < LONGEST_TERM)
            end++;
        if (!quote_size(end, false))
            continue;
        if (is_definition(line->text, at, end + quote_size(end, false)))
            TRY(define(contract, slice_between(start, end), line->paragraph,
                       text_starts(end + quote_size(end, false), " or ") ||
                           (at - line->text > 3 && text_starts(at - 4, " or "))));
        at = end;
    }
    return 0;
}

/* A cover page defines a term by a row that it labels, and a clause's title names the clause. */
static int find_title(Contract *contract, const Line *line) {
    enum { LONGEST_TITLE = 60, SMALL_WORD = 4 };
    Slice text = {line->text, strlen(line->text)};
    if (*line->text == '(')
        text = slice_from(text, typed_label(text).size);
    while (text.size && !is_letter(*text.data))
        text = slice_from(text, 1);
    size_t size = 0;
    while (size < text.size && !strchr(".:\n\t(", text.data[size]) &&
           !slice_starts(slice_from(text, size), " include") && !slice_starts(slice_from(text, size), " means"))
        size++;
    text = slice_trim((Slice){text.data, size});
    for (Slice rest = text, word; slice_split(&word, &rest, ' ');)
        if (word.size > SMALL_WORD && !is_capital(*word.data))
            return 0;
    return text.size && text.size < LONGEST_TITLE
               ? map_put(contract->ctx, &contract->titles,
                         singular(contract->ctx, slice_of(text_lower(contract->ctx, slice_copy(contract->ctx, text)))),
                         line)
               : 0;
}

static const char *word_end(const char *at) {
    while (is_of_word(*at) && !text_starts(at, "’") && !text_starts(at, "”"))
        at++;
    return at;
}

/* Counts each defined term that starts at a word. Gives the end of the longest term or title there, or NULL. */
static const char *count_uses(Contract *contract, Context *scratch, const char *start, bool is_quoted) {
    enum { MOST_WORDS = 8 };
    const char *longest = NULL, *end = start;
    for (int words = 0; words < MOST_WORDS && (words == 0 || *end == ' '); words++) {
        end = words && end[1] == '&' ? end + 2 : word_end(end + (words > 0));
        const char *key = singular(scratch, slice_between(start, end));
        Term *term = map_get(&contract->terms, key);
        if (term)
            term->uses += !is_quoted || !(quote_size(end, false) || quote_size(end + (*end != 0), false));
        /* A clause called "Delivery" does not account for "the Delivery Date". */
        bool goes_on = *end == ' ' && is_capital(end[1]);
        longest = term || (!goes_on && map_get(&contract->titles, text_lower(scratch, key))) ? end : longest;
    }
    return longest;
}

static int note_undefined(Contract *contract, const Line *line, const char *start) {
    enum { MOST_WORDS = 4 };
    const char *end = start, *word = start;
    for (int words = 0; is_capital(*word); word = *end == ' ' ? end + 1 : "") {
        end = word_end(word);
        const char *own = slice_copy(contract->ctx, slice_between(word, end));
        if (++words > MOST_WORDS || text_in(own, OF_NAMES) ||
            (word > start && map_get(&contract->terms, singular(contract->ctx, slice_of(own)))) ||
            (word == start && (text_in(own, NO_TERMS) || !own[1] || is_capital(own[1]))))
            return 0;
    }
    const char *key = text_format(contract->ctx, "?%s", singular(contract->ctx, slice_between(start, end)));
    Term *term = map_get(&contract->terms, key);
    if (term || text_starts(end, " of ") ||
        (text_starts(end, " and ") && memmem(end, strnlen(end, LONGEST_TERM / 2), " Act", 4)) ||
        (*end == '.' && is_letter(end[1])))
        return 0;
    NEED(term = NEW(contract->ctx, Term));
    *term = (Term){slice_copy(contract->ctx, slice_between(start, end)), line->paragraph, 1, false};
    TRY(map_put(contract->ctx, &contract->terms, key, term));
    return LIST_ADD(contract->ctx, &contract->undefined, term);
}

static int find_uses(Contract *contract, const Line *line) {
    SCRATCH(scratch, contract->ctx);
    const char *previous = "", *known = NULL;
    for (const char *at = line->text; *at;) {
        const char *end = word_end(at);
        if (end == at || !(is_letter(*at) || is_digit(*at))) {
            previous = *at == ' ' ? previous : "";
            at++;
            continue;
        }
        if (is_capital(*at)) {
            bool is_quoted = at > line->text && (at[-1] == '"' || at[-1] == "“"[2]);
            const char *longest = count_uses(contract, &scratch, at, is_quoted);
            known = longest && (!known || longest > known) ? longest : known;
            if ((!known || known < end) && !is_quoted && text_in(previous, DETERMINERS))
                TRY(note_undefined(contract, line, at));
        }
        previous = text_lower(&scratch, slice_copy(&scratch, slice_between(at, end)));
        at = end;
    }
    return 0;
}

static int check_terms(Contract *contract) {
    EACH (line, &contract->lines) {
        TRY(find_definitions(contract, line));
        TRY(find_title(contract, line));
    }
    /* One definition does not make a contract. */
    if (contract->defined.count < 2)
        return 0;
    EACH (line, &contract->lines)
        TRY(find_uses(contract, line));
    EACH (each, &contract->defined) {
        const Term *term = *each;
        /* One that stands without quotes was counted where it is defined. */
        if (!term->is_alias && term->uses <= text_starts(line_text(contract->ctx, term->paragraph),
                                                         text_format(contract->ctx, "%s means", term->name)))
            check_report(contract->check, SEVERITY_NOTE, "unused_term",
                         contract->place_of(contract->payload, term->paragraph),
                         "Delete the definition, or use the term where it is meant.",
                         "\"%s\" is defined and never used", term->name);
    }
    EACH (term, &contract->undefined)
        check_report(contract->check, SEVERITY_NOTE, "undefined_term",
                     contract->place_of(contract->payload, (*term)->paragraph),
                     "Define it, or write it in lower case. It may be defined in another document.",
                     "\"%s\" is written as a defined term, and is not defined", (*term)->name);
    return 0;
}

/* The numbers that are typed at the start of paragraphs, bare or after their word. */
static int list_typed(Map *out, const Contract *contract) {
    EACH (line, &contract->lines) {
        CitationList citations = {0};
        Slice text = slice_of(line->text), label = typed_label(text);
        if (label.size && is_digit(*label.data))
            TRY(map_store(contract->ctx, out, label, line));
        TRY(citations_scan(&citations, contract->ctx, utf8_head(text, 40)));
        if (citations.count && citation_is_title(citations.items, text))
            TRY(map_put(contract->ctx, out, citations.items->number, line));
    }
    return 0;
}

/* Whether the "(c)" of "1.2(c)" is in the text of 1.2, or of a paragraph without a number that goes on from it. */
static bool has_letter(const Contract *contract, const Survey *survey, const Numbered *clause, const char *rest) {
    const char *letter = slice_copy(contract->ctx, (Slice){rest, strcspn(rest, ")") + 1});
    for (const XmlNode *node = clause->node; node; node = xml_next(node, "w:p")) {
        const Numbered *own = node_map_get(&survey->by_node, node);
        if (own && own != clause && own->path && own->series == clause->series)
            break;
        if (strstr(line_text(contract->ctx, node), letter) || (own && text_equal(own->label, letter)))
            return true;
    }
    return false;
}

static int check_citations(Contract *contract) {
    Survey *survey;
    Map typed = {0};
    TRY(survey_take(&survey, contract->editor));
    TRY(list_typed(&typed, contract));
    bool has_clauses = typed.count > 1;
    EACH (paragraph, &survey->paragraphs)
        has_clauses |= (*paragraph)->has_children || ((*paragraph)->path && (*paragraph)->heading_level);
    EACH (line, &contract->lines) {
        CitationList citations = {0};
        TRY(citations_scan(&citations, contract->ctx, slice_of(has_clauses ? line->text : "")));
        EACH (citation, &citations) {
            const char *rest;
            bool is_doubtful;
            const Numbered *target = citation_target(&rest, &is_doubtful, survey, line->paragraph, citation);
            Slice stem = {citation->number, strcspn(citation->number, "(")};
            if (citation->is_foreign || citation->title || !citation_names_clause(citation) ||
                citation_is_label(citation) || map_find(&typed, stem) ||
                citation_is_in_steps(survey, line->paragraph, citation) ||
                (target && (!*rest || is_doubtful || has_letter(contract, survey, target, rest))))
                continue;
            check_report(contract->check, SEVERITY_WARNING, "no_such_clause",
                         contract->place_of(contract->payload, line->paragraph),
                         "Correct the number. link_references then keeps it right.",
                         "\"%.*s\" refers to %s, and no clause is numbered so",
                         (int)(citation->phrase_end - citation->phrase_start), line->text + citation->phrase_start,
                         citation->number);
        }
    }
    context_release(survey->memory);
    return 0;
}

int check_contract(Check *check, Document *document, const char *(*place_of)(void *, const XmlNode *), void *payload) {
    SCRATCH(scratch, check->ctx);
    DocumentEditor editor = {
        .ctx = &scratch, .document = document, .main = document->package->main, .body = document->body};
    Contract contract = {check, &scratch, &editor, place_of, payload, .terms = {0}};
    NodeList paragraphs = {0};
    TRY(citing_paragraphs(&paragraphs, &scratch, &editor));
    EACH (paragraph, &paragraphs)
        if (!xml_ancestor(*paragraph, "mc:Fallback"))
            TRY(LIST_ADD(&scratch, &contract.lines, (Line){*paragraph, line_text(&scratch, *paragraph)}));
    TRY(check_citations(&contract));
    return check_terms(&contract);
}
