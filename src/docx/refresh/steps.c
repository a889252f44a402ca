/* Numbers that mix digits and letters, which people cite with stops whatever brackets the list shows: "3.e.2". */
#include "docx/refresh/citations.h"

static bool has_lettered_steps(Slice number) {
    if (!memchr(number.data, '.', number.size) || memchr(number.data, '(', number.size))
        return false;
    for (size_t at = 0; at < number.size; at++)
        if (is_letter(number.data[at]) && (!at || number.data[at - 1] == '.'))
            return true;
    return false;
}

Slice number_above(Slice number) {
    if (!number.size)
        return number;
    const char *cut = memrchr(number.data, has_lettered_steps(number) ? '.' : '(', number.size);
    return cut ? slice_between(number.data, cut) : (Slice){0};
}

Slice number_stem(const char *number) {
    Slice stem = slice_of(number);
    while (number_above(stem).size)
        stem = number_above(stem);
    return stem;
}

const char *clause_in_steps(Context *ctx, const Numbered *clause) {
    const char *path = text_after_last(clause->name, ' ');
    const Numbered *top = clause;
    BUFFER(steps, ctx);
    while (top->parent)
        top = top->parent;
    /* Each level of headings may have a list of its own. */
    if (top->heading_level && top->heading && top->heading->name && !strpbrk(top->name, ". "))
        buffer_format(&steps, "%s", clause_in_steps(ctx, top->heading));
    while (*(path += strspn(path, ".()"))) {
        size_t size = strcspn(path, ".()");
        buffer_format(&steps, "%s%.*s", steps.size ? "." : "", (int)size, path);
        path += size;
    }
    return buffer_keep(&steps, ctx);
}

const Numbered *clause_by_steps(const Survey *survey, Slice number) {
    if (!has_lettered_steps(number))
        return NULL;
    SCRATCH(scratch, survey->memory);
    EACH (paragraph, &survey->paragraphs) {
        if ((*paragraph)->path && slice_is(number, clause_in_steps(&scratch, *paragraph)))
            return *paragraph;
    }
    return NULL;
}

bool citation_is_in_steps(const Survey *survey, const XmlNode *paragraph, const Citation *citation) {
    const char *counted_rest, *rest;
    bool is_doubtful;
    if (!has_lettered_steps(slice_of(citation->number)))
        return false;
    const Numbered *counted = citation_target(&counted_rest, &is_doubtful, survey, paragraph, citation),
                   *target = citation_any_target(&rest, &is_doubtful, survey, paragraph, citation);
    return target && target->path && target != counted;
}
