/* Clauses whose numbers are typed, among clauses whose numbers are counted. The typed ones do not follow a
 * renumbering, so an edit that would put them out of step is refused. The 3 of a counted 3.1 is as good as typed if its
 * list has no clause 3, and only starts at that number. */
#include "base/number.h"
#include "docx/refresh/refresh.h"

enum { DEEPEST = 9, MOST_NAMED = 12 };

/* A typed number, and the counted clause that it stands under or comes next after. */
typedef struct Footing {
    const Numbered *typed, *counted;
    bool fits;
    bool is_first; /* It is the first under that clause, and so has to end in 1. */
} Footing;

typedef LIST(Footing) FootingList;

/* "7.2" for "Section 7.2" too. NULL unless it is made of digits and stops. */
static const char *decimal_number(const Numbered *paragraph) {
    const char *number = paragraph->path ? text_after_last(paragraph->path, ' ') : paragraph->typed;
    return number && is_digit(*number) && !number[strspn(number, "0123456789.")] ? number : NULL;
}

static size_t depth_of(const char *number) {
    size_t depth = 0;
    for (; *number; number++)
        depth += *number == '.';
    return depth;
}

static int64_t last_part(const Numbered *clause) {
    return integer_or(text_after_last(decimal_number(clause), '.'), 0);
}

static bool is_under(const Numbered *typed, const Numbered *clause) {
    const char *number = decimal_number(clause);
    const char *own = decimal_number(typed);
    return slice_starts(slice_of(own), number) && own[strlen(number)] == '.';
}

/* `open` has the latest clause of each depth. */
static int add_footings(FootingList *out, Context *ctx, const Numbered *typed, const Numbered *const *open,
                        size_t depth) {
    const Numbered *sibling = open[depth], *above = NULL;
    for (size_t level = 0; level < depth; level++)
        if (open[level] && open[level]->path)
            above = open[level];
    /* The "2.5" of "2.5 million" neither starts a series nor goes on with one. */
    if (above && (sibling || last_part(typed) == 1))
        TRY(LIST_ADD(ctx, out, (Footing){typed, above, is_under(typed, above), false}));
    if (above && !sibling && typed->path)
        TRY(LIST_ADD(ctx, out, (Footing){typed, above, is_under(typed, above) && last_part(typed) == 1, true}));
    if (typed->path)
        return 0;
    /* A gap, as a deletion leaves, makes no number mean two clauses. */
    if (sibling && sibling->path && last_part(sibling) + 1 >= last_part(typed))
        TRY(LIST_ADD(ctx, out, (Footing){typed, sibling, last_part(sibling) < last_part(typed), false}));
    return 0;
}

static int footings_of(FootingList *out, Context *ctx, const Survey *survey) {
    const Numbered *open[DEEPEST] = {0};
    EACH (paragraph, &survey->paragraphs) {
        const char *number = decimal_number(*paragraph);
        size_t depth = number ? depth_of(number) : DEEPEST;
        if (depth >= DEEPEST)
            continue;
        const Numbered *parent = (*paragraph)->parent, *above = depth ? open[depth - 1] : NULL;
        if (!parent || (above && above->path && above->series != parent->series))
            TRY(add_footings(out, ctx, *paragraph, open, depth));
        for (size_t level = depth; level < DEEPEST; level++)
            open[level] = level == depth ? *paragraph : NULL;
    }
    return 0;
}

/* By number and list, and not by paragraph, since one that moves as a tracked change is a copy. */
static const char *key_of(Context *ctx, const Footing *footing) {
    if (footing->is_first)
        return text_format(ctx, "first %p %zu %p", footing->typed->series, depth_of(decimal_number(footing->counted)),
                           footing->counted->series);
    return text_format(ctx, "%s %zu %p", decimal_number(footing->typed), depth_of(decimal_number(footing->counted)),
                       footing->counted->series);
}

int typed_numbers_check(DocumentEditor *editor, const Survey *earlier, const Survey *after) {
    Context *ctx = after->memory;
    FootingList before = {0}, now = {0};
    Map fitted = {0}, strayed = {0};
    size_t count = 0;
    bool has_typed = false;
    const Numbered *last_named = NULL;
    BUFFER(named, ctx);
    if (!earlier || !earlier->by_path.count)
        return 0;
    TRY(footings_of(&before, ctx, earlier));
    TRY(footings_of(&now, ctx, after));
    EACH (footing, &before)
        TRY(map_put(ctx, footing->fits ? &fitted : &strayed, key_of(ctx, footing), footing));
    EACH (footing, &now) {
        const char *key = key_of(ctx, footing);
        if (footing->fits || !map_get(&fitted, key) || map_get(&strayed, key))
            continue;
        if (footing->typed == last_named)
            continue;
        last_named = footing->typed;
        has_typed |= !footing->typed->path;
        if (count++ < MOST_NAMED)
            buffer_format(&named, "%s%s after %s", count > 1 ? ", " : "", decimal_number(footing->typed),
                          decimal_number(footing->counted));
    }
    if (!count)
        return 0;
    if (!has_typed)
        return FAIL(
            editor->ctx, QUIRE_REFUSED,
            "In the same call, take them out of that list with format_paragraph and list: \"none\", and type "
            "their numbers. Or first, with edit_xml, set the w:start of the list's upper level in word/numbering.xml, "
            "or give the clause above them their w:numId.",
            "some clauses are counted by a list of their own, which does not follow the clause above them: %s%s",
            buffer_keep(&named, ctx), count > MOST_NAMED ? " and more" : "");
    return FAIL(editor->ctx, QUIRE_REFUSED,
                "In the same call, correct the typed numbers, those that follow them and their mentions with "
                "replace_text. Or keep the counted numbers as they are: add a clause after the last, and empty one "
                "rather than delete it.",
                "some clauses have typed numbers, which would be out of step with the counted ones: %s%s",
                buffer_keep(&named, ctx), count > MOST_NAMED ? " and more" : "");
}
