/* Text as a caller gives it. */
#include "base/number.h"
#include "pptx/edit/content.h"

int paragraphs_from_lines(Paragraphs *out, Context *ctx, const char *text, const Json *look, bool is_literal) {
    Slice rest = slice_of(text), line;
    while (slice_split(&line, &rest, '\n')) {
        line.size -= line.size && line.data[line.size - 1] == '\r';
        TRY(LIST_ADD(ctx, out, (Paragraph){.text = slice_copy(ctx, line), .look = look, .is_literal = is_literal}));
    }
    return 0;
}

bool paragraph_read_marker(Paragraph *paragraph) {
    size_t indent = strspn(paragraph->text, " "), digits = strspn(paragraph->text + indent, "0123456789");
    const char *marker = paragraph->text + indent;
    if (text_starts(marker, "- ") || text_starts(marker, "* ")) {
        paragraph->bullet = BULLET_DOT;
    } else if (digits && digits <= 2 && *marker != '0' && text_starts(marker + digits, ". ")) {
        paragraph->bullet = BULLET_NUMBER;
        integer_parse(&paragraph->number, (Slice){marker, digits});
    } else {
        return false;
    }
    paragraph->level = (int)MIN((size_t)paragraph->level + indent / 2, TEXT_LEVELS - 1);
    paragraph->has_level = paragraph->has_lead = true;
    paragraph->text = marker + digits + 2;
    return true;
}

bool text_begins_list(const char *words) {
    words += *words == '(';
    return *words && strchr("1aAiI", *words) && (text_starts(words + 1, ". ") || text_starts(words + 1, ") "));
}

/* The length of a line's indent and number, if the number is that one, or 0. */
static int lead_size(size_t *out, Context *ctx, const char *line, const char *scheme, int64_t number) {
    Counter counter = {.ctx = ctx};
    BUFFER(lead, ctx);
    buffer_repeat(&lead, ' ', strspn(line, " "));
    TRY(counter_add_scheme(&lead, &counter, scheme, number));
    buffer_put(&lead, ' ');
    *out = text_starts(line, buffer_text(&lead)) ? lead.size : 0;
    return 0;
}

/* Counts the items of the list that begins at `first`, and takes their numbers from them if it `takes`. */
static int scan_list(int64_t *count, Context *ctx, Paragraph *first, const Paragraph *end, const char *scheme,
                     bool takes) {
    size_t indent = strspn(first->text, " "), size = 0;
    *count = 0;
    for (Paragraph *line = first; line < end && !line->scheme && !line->is_literal; line++) {
        size_t own = strspn(line->text, " ");
        if (own > indent || !line->text[own])
            continue;
        TRY(lead_size(&size, ctx, line->text, scheme, *count + 1));
        if (own < indent || !size)
            break;
        ++*count;
        if (!takes)
            continue;
        line->text += size;
        line->bullet = BULLET_NUMBER;
        line->scheme = scheme;
        line->number = *count;
        line->level = (int)MIN((size_t)line->level + indent / 2, TEXT_LEVELS - 1);
        line->has_level = line->has_lead = true;
    }
    return 0;
}

int paragraphs_read_lettered(Paragraphs *paragraphs, Context *ctx, Paragraph *first) {
    static const char *const schemes[] = {"arabicParenR",     "arabicParenBoth", "alphaLcPeriod",    "alphaLcParenR",
                                          "alphaLcParenBoth", "alphaUcPeriod",   "alphaUcParenR",    "alphaUcParenBoth",
                                          "romanLcPeriod",    "romanLcParenR",   "romanLcParenBoth", "romanUcPeriod",
                                          "romanUcParenR",    "romanUcParenBoth"};
    const Paragraph *end = paragraphs->items + paragraphs->count;
    for (size_t index = 0; index < COUNT(schemes); index++) {
        int64_t count;
        TRY(scan_list(&count, ctx, first, end, schemes[index], false));
        /* One such line is as likely a name: "A. Smith". An indented "a." is a sub-step. */
        if (count > 1 || (count && *first->text == ' ' && text_starts(schemes[index], "alphaLc")))
            return scan_list(&count, ctx, first, end, schemes[index], true);
    }
    return 0;
}

static int read_value(Paragraphs *out, Context *ctx, const Json *value, Bullet bullet, int level) {
    if (cJSON_IsArray(value)) {
        EACH_JSON (item, value)
            TRY(read_value(out, ctx, item, bullet, level + cJSON_IsArray(item)));
        return 0;
    }
    const Json *look = cJSON_IsObject(value) ? value : NULL, *own = json_get(look, "bullet");
    size_t first = out->count;
    if (!value)
        return 0;
    TRY(paragraphs_from_lines(out, ctx, content_text(ctx, value), look, json_boolean(look, "literal", false)));
    for (size_t index = first; index < out->count; index++) {
        Paragraph *paragraph = &out->items[index];
        paragraph->level = (int)MIN(MAX(json_integer(look, "level", level), 0), TEXT_LEVELS);
        paragraph->has_level = level || json_get(look, "level");
        paragraph->bullet = !own                  ? bullet
                            : cJSON_IsString(own) ? BULLET_NUMBER
                            : cJSON_IsTrue(own)   ? BULLET_DOT
                                                  : BULLET_NONE;
        paragraph->number = index == first ? MIN(MAX(json_integer(look, "number", 0), 0), 30000) : 0;
        paragraph->scheme = json_string(look, NUMBER_SCHEME, NULL);
        paragraph->level = MIN(paragraph->level, TEXT_LEVELS - 1);
    }
    return 0;
}

/* Letters count only where they are indented, since "A. Smith" and "B. Jones" may well be two bullets. */
static int read_markers(Paragraphs *paragraphs, Context *ctx, size_t first) {
    bool has_letters = false;
    for (size_t index = first; index < paragraphs->count; index++) {
        Paragraph *paragraph = &paragraphs->items[index];
        size_t indent = strspn(paragraph->text, " ");
        bool may_have_one = !json_get(paragraph->look, "bullet") && !paragraph->is_literal && !paragraph->scheme;
        if (may_have_one && !paragraph_read_marker(paragraph) && indent > 1 &&
            text_begins_list(paragraph->text + indent))
            TRY(paragraphs_read_lettered(paragraphs, ctx, paragraph));
        has_letters |= paragraph->scheme != NULL;
    }
    /* Or a 3 after a and b would go on as c. */
    for (size_t index = first; has_letters && index < paragraphs->count; index++)
        if (paragraphs->items[index].bullet == BULLET_NUMBER && !paragraphs->items[index].scheme)
            paragraphs->items[index].scheme = "arabicPeriod";
    return 0;
}

static bool has_one_number(const Paragraph *first, const Paragraph *end) {
    for (const Paragraph *item = first; item < end && item->level >= first->level; item++) {
        if (item->level > first->level)
            continue;
        if (item->bullet != BULLET_NUMBER)
            break;
        if (item->number && item->number != first->number)
            return false;
    }
    return true;
}

/* Each gets its number here, so that a list can go on counting on a further slide. */
void paragraphs_number(Paragraphs *paragraphs, size_t first) {
    int64_t counts[TEXT_LEVELS] = {0};
    bool counts_itself[TEXT_LEVELS] = {0};
    for (size_t index = first; index < paragraphs->count; index++) {
        Paragraph *paragraph = &paragraphs->items[index];
        int64_t *count = &counts[paragraph->level];
        if (paragraph->bullet != BULLET_NUMBER) {
            *count = 0;
        } else if (!*count) {
            counts_itself[paragraph->level] = has_one_number(paragraph, paragraphs->items + paragraphs->count);
            *count = MAX(paragraph->number, 1);
        } else {
            *count = paragraph->number && !counts_itself[paragraph->level] ? paragraph->number : *count + 1;
        }
        memset(count + 1, 0, sizeof *counts * (size_t)(TEXT_LEVELS - paragraph->level - 1));
        paragraph->number = *count;
    }
}

int paragraphs_read(Paragraphs *out, Context *ctx, const Json *value, Bullet bullet) {
    size_t first = out->count;
    bool has_levels = false;
    TRY(read_value(out, ctx, value, bullet, 0));
    TRY(read_markers(out, ctx, first));
    /* Where one paragraph is nested, the others are meant to be at the top. */
    for (size_t index = first; index < out->count; index++)
        has_levels |= out->items[index].level > 0;
    for (size_t index = first; index < out->count; index++)
        out->items[index].has_level |= has_levels;
    paragraphs_number(out, first);
    return 0;
}
