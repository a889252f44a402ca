/* The clauses that typed references mean. */
#include "base/unicode.h"
#include "docx/refresh/citations.h"

#include <strings.h>
#include <utf8proc.h>

/* In lower case, or 0 at the end. Quotes within a title are seldom copied as they are, so marks do not count. */
static int32_t next_letter(Slice *text) {
    while (text->size) {
        int32_t character = utf8_next(text);
        utf8proc_category_t category = utf8proc_category(character);
        if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO)
            return utf8proc_tolower(character);
    }
    return 0;
}

/* A number in quotes with no word such as "section" is a reference only if its heading's title follows it. */
static bool quotes_title(const Survey *survey, const Citation *citation, const Numbered *heading) {
    if (!heading || !heading->heading_level)
        return false;
    const char *words = text_or(line_text(survey->memory, heading->node), "");
    if (!heading->path)
        words += strspn(words, "0123456789.) \t");
    /* An aside in brackets may be left out. */
    Slice title = {words, strcspn(words, "(")}, quoted = slice_of(citation->title);
    size_t count = 0;
    for (int32_t letter; (letter = next_letter(&title)); count++)
        if (letter != next_letter(&quoted))
            return false;
    return count && !(quoted.size && is_letter(*quoted.data));
}

static bool is_named_by(const Numbered *clause, const Citation *citation) {
    const char *space = strrchr(clause->name, ' ');
    if (text_in(citation->word, PART_WORDS))
        return space ? slice_starts_caseless(slice_of(clause->name), citation->word)
                     : text_equal(citation->word, "chapter") &&
                           (clause->heading_level == 1 || (clause->heading_level && strchr(clause->name, '.')));
    for (Slice words = slice_of(space ? PART_WORDS : NULL), word; slice_split(&word, &words, ' ');)
        if (word.size == (size_t)(space - clause->name) && !strncasecmp(clause->name, word.data, word.size))
            return false;
    return true;
}

/* Of the clauses with one number, one of the citing clause's own list is meant; else one with clauses under it or a
 * heading; else the first. */
static const Numbered *choose(bool *is_doubtful, const Survey *survey, const Numbered *first, const Numbered *citing,
                              const Citation *citation) {
    const Numbered *best = NULL;
    int highest = -1;
    for (const Numbered *clause = first; clause; clause = clause->twin) {
        if (!is_named_by(clause, citation) || (citation->title && !quotes_title(survey, citation, clause)))
            continue;
        int rank = (citing && citing->series == clause->series ? 4 : 0) + (clause->has_children ? 2 : 0) +
                   (clause->heading_level > 0);
        if (rank >= highest)
            *is_doubtful = rank == highest;
        if (rank > highest)
            best = clause;
        highest = MAX(highest, rank);
    }
    return best;
}

/* With no owner, a label is that of the nearest such clause below the citing one, beside it, or beside one above it. */
static const Numbered *label_target(bool *is_doubtful, const Survey *survey, const Numbered *citing,
                                    const Citation *citation) {
    const Numbered *found = NULL;
    if (citation->owner) {
        const char *path = text_format(survey->memory, "%s%s", citation->owner, citation->number);
        return choose(is_doubtful, survey, map_get(&survey->by_path, path), citing, citation);
    }
    for (const Numbered *clause = citing; clause && clause->path && !found; clause = clause->parent) {
        const char *path = text_format(survey->memory, "%s%s", text_after_last(clause->path, ' '), citation->number);
        found = choose(is_doubtful, survey, map_get(&survey->by_path, path), citing, citation);
    }
    return found;
}

const Numbered *citation_target(const char **rest, bool *is_doubtful, const Survey *survey, const XmlNode *paragraph,
                                const Citation *citation) {
    const Numbered *citing = node_map_get(&survey->by_node, paragraph);
    Slice number = slice_of(citation->number);
    *is_doubtful = false;
    *rest = "";
    if (citation_names_source(citation))
        return source_target(is_doubtful, survey, citing, citation->number);
    if (citation_is_label(citation))
        return label_target(is_doubtful, survey, citing, citation);
    for (;;) {
        const Numbered *found = choose(is_doubtful, survey, map_find(&survey->by_path, number), citing, citation);
        *rest = citation->number + number.size;
        /* A typed number cannot be a target, but it may well be the one that is meant. */
        if (found && !citation->title && !(citing && citing->series == found->series) &&
            citation_names_clause(citation) && map_find(&survey->typed, number_stem(citation->number)))
            *is_doubtful = true;
        number = number_above(number);
        if (found || !number.size)
            return found;
    }
}

static bool is_plain_item(const Numbered *clause) {
    return !clause->heading_level && !clause->has_children && !clause->parent;
}

const Numbered *citation_any_target(const char **rest, bool *is_doubtful, const Survey *survey,
                                    const XmlNode *paragraph, const Citation *citation) {
    const Numbered *counted = citation_target(rest, is_doubtful, survey, paragraph, citation),
                   *citing = node_map_get(&survey->by_node, paragraph);
    if (citation_names_source(citation) || citation_is_label(citation))
        return counted;
    Slice number = number_stem(citation->number);
    bool has_twin = false;
    /* A field may show the "(a)" of "1.2(a)", however 1.2 is numbered. */
    size_t known = counted ? strlen(citation->number) - strlen(*rest) : number.size;
    for (Slice longer = slice_of(citation->number); longer.size > known; longer = number_above(longer)) {
        const Numbered *item = choose(&has_twin, survey, map_find(&survey->by_typed_name, longer), NULL, citation);
        if (!item)
            item = choose(&has_twin, survey, clause_by_steps(survey, longer), citing, citation);
        if (!item)
            continue;
        *rest = citation->number + longer.size;
        *is_doubtful = has_twin || item->has_changes;
        return item;
    }
    const Numbered *typed = choose(&has_twin, survey, map_find(&survey->by_typed_name, number), NULL, citation);
    if (!typed || (counted && !(typed->heading_level && is_plain_item(counted))) ||
        (counted && citing && citing->path && citing->series == counted->series))
        return counted;
    *rest = citation->number + number.size;
    *is_doubtful = has_twin || typed->has_changes;
    return typed;
}
