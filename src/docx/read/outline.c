/* The map of a document: its headings, tables and styles, and how much there is of each thing. */
#include "docx/read/read.h"

enum { LONGEST_TEXT = 80, MOST_HEADINGS = 200, MOST_TABLES = 40, MOST_STYLES = 60 };

typedef struct Survey {
    Reader *reader;
    Context *ctx;
    Json *outline;
    Map styles;
    size_t paragraphs, words;
} Survey;

static void count_words(Survey *survey, const Json *description) {
    for (const char *at = json_string(description, "text", ""); *at; at++)
        survey->words += !is_space(*at) && (!at[1] || is_space(at[1]));
    EACH_JSON (member, description)
        count_words(survey, member);
}

static int count_style(Survey *survey, const char *name) {
    Json *count = map_get(&survey->styles, name);
    if (name && !count) {
        NEED(count = json_add(json_get(survey->outline, "styles"), name, json_new_number(survey->ctx, 0)));
        TRY(map_put(survey->ctx, &survey->styles, name, count));
    }
    if (count)
        count->valuedouble++;
    return 0;
}

static int survey_block(void *payload, const XmlNode *node) {
    Survey *survey = payload;
    Context *ctx = survey->ctx, *scratch = survey->reader->ctx;
    Json *block, *entry = NULL;
    context_reset(scratch);
    TRY(block_describe(&block, survey->reader, node));
    count_words(survey, block);
    const Json *rows = json_get(block, "rows");
    if (rows || (text_equal(json_string(block, "type", NULL), "heading") && *json_string(block, "text", "")))
        entry = json_add_object(ctx, json_get(survey->outline, rows ? "tables" : "headings"), NULL);
    survey->paragraphs += block && !rows;
    if (entry) {
        json_add_string(ctx, entry, "id", json_string(block, "id", NULL));
        json_add_count(ctx, entry, rows ? "rows" : "level",
                       rows ? json_count(rows) : (size_t)json_integer(block, "level", 1));
        json_add_string(ctx, entry, rows ? "first_row" : "text",
                        text_brief(ctx, description_line(scratch, rows ? rows->child : block), LONGEST_TEXT));
    }
    return rows ? 0 : count_style(survey, word_value(paragraph_style(survey->reader->document, node), "w:name"));
}

int document_write_outline(Reader *reader, View *view) {
    Context *ctx = reader->document->ctx;
    Survey survey = {.reader = reader, .ctx = ctx, .outline = json_new_object(ctx)};
    json_add_array(ctx, survey.outline, "headings");
    json_add_array(ctx, survey.outline, "tables");
    json_add_object(ctx, survey.outline, "styles");
    TRY(blocks_visit(reader->document->body, "w:p w:tbl", survey_block, &survey));
    json_add_count(ctx, survey.outline, "paragraphs", survey.paragraphs);
    json_add_count(ctx, survey.outline, "words", survey.words);
    Json *others = json_new_object(ctx);
    TRY(stories_describe(others, reader));
    TRY(revisions_describe(json_add_array(ctx, others, "revisions"), reader));
    EACH_JSON (list, others)
        if (list->child)
            json_add_count(ctx, survey.outline, list->string, json_count(list));
    json_cut_list(ctx, survey.outline, "headings", MOST_HEADINGS);
    json_cut_list(ctx, survey.outline, "tables", MOST_TABLES);
    json_cut_list(ctx, survey.outline, "styles", MOST_STYLES);
    return view_members(view, survey.outline);
}
