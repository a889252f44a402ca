/* Makes the links of the figures that a fill takes from a workbook. */
#include "drawing/link/places.h"

int link_begin_fill(const Json **whole, LinkRecorder *recorder, Edit *edit, const Json *op) {
    SourceTable table;
    TRY(fill_read_source(whole, &table, edit, op, false));
    if (table.rows) {
        recorder->link = link_new(edit, "text", &table);
        recorder->typed = json_get(op, "values");
    }
    return 0;
}

int link_only_cell(const char **text, Context *ctx, const SourceTable *table) {
    if (json_count(table->rows) != 1 || json_count(json_first(table->rows)) != 1)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give a range such as \"B7\", or a name for one cell.",
                    "a figure comes from one cell");
    *text = json_string(json_first(json_first(table->rows)), "text", "");
    return 0;
}

int link_read_figure(const char **text, Json **link, Edit *edit, const Json *from) {
    SourceTable table;
    TRY(edit->host->read_source(&table, edit->host->self, from, SOURCE_TABLE));
    *link = link_new(edit, "text", &table);
    return link_only_cell(text, edit->ctx, &table);
}

static XmlNode *holder_of(const XmlNode *paragraph) {
    XmlNode *node = paragraph->parent;
    while (node && !xml_is_any(node, "a:tc p:sp c:chartSpace"))
        node = node->parent;
    return node;
}

Slice link_replace_matches(Context *ctx, Slice text, Match *matches, size_t count) {
    BUFFER(all, ctx);
    size_t at = 0;
    for (Match *match = matches; match < matches + count; match++) {
        buffer_append(&all, (Slice){text.data + at, match->start - at});
        at = match->end;
        match->start = all.size;
        buffer_add(&all, match->with);
        match->end = all.size;
    }
    buffer_append(&all, slice_from(text, at));
    return slice_keep(ctx, buffer_slice(&all));
}

static int record(Walk *walk, Spot *spot) {
    LinkRecorder *recorder = walk->payload;
    Context *ctx = walk->ctx;
    Fill *fill = recorder->fill;
    MatchList *matches = &fill->replacement->matches;
    XmlNode *holder = xml_is(spot->node, "a:p") ? holder_of(spot->node) : NULL;
    PASSAGE(passage, ctx);
    TextList names = {0};
    size_t number = 0;
    bool is_string = !holder && (!spot->is_passage || xml_is(spot->node, "a:p"));
    if (is_string)
        holder = xml_ancestor(spot->node, "c:chartSpace") ? xml_ancestor(spot->node, "c:chartSpace") : recorder->owner;
    if (spot->is_imported || (!holder && !(xml_is(spot->node, "w:p") && recorder->keep)))
        return 0;
    if (replacement_spares(fill->replacement, spot))
        return 0;
    if (spot->is_passage)
        TRY(passage_read(&passage, spot->node, spot->options));
    Slice text = spot->is_passage ? buffer_slice(&passage.text) : slice_of(spot->text);
    fill->replacement->in_address = spot->kind == SPOT_ADDRESS;
    bool has_match = replacement_would_match(fill->replacement, text);
    fill->replacement->in_address = false;
    if (!has_match)
        return 0;
    EACH (match, matches)
        TRY(LIST_ADD(ctx, &names,
                     slice_copy(ctx, slice_trim(slice_between(text.data + match->start + strlen(fill->opening),
                                                              text.data + match->end - strlen(fill->closing))))));
    for (const XmlNode *node = is_string ? NULL : xml_find(holder, "a:p"); node && node != spot->node;
         node = xml_find_next(node, holder, "a:p"))
        number++;
    text = link_replace_matches(ctx, text, matches->items, matches->count);
    Lines lines = {0};
    if (!is_string)
        TRY(link_read_lines(&lines, ctx, holder ? holder : spot->node));
    if (number < lines.count)
        lines.items[number] = (Line){.text = text, .figures = *matches};
    const char *list = json_string(json_get(recorder->link, "from"), "as", NULL);
    for (size_t index = 0; index < names.count; index++) {
        const char *name = names.items[index];
        if (json_get(recorder->typed, name) ||
            json_get(recorder->typed, slice_copy(ctx, (Slice){name, strcspn(name, ".")})))
            continue;
        Json *link = json_copy(ctx, recorder->link);
        json_add_string(ctx, link, "name", name);
        if (is_string) {
            json_set(link, "kind", json_new_string(ctx, "string"));
            json_add_string(ctx, link, "slot", link_slot_of(ctx, spot));
            json_add_flag(ctx, link, "is_property", spot->kind == SPOT_PROPERTY);
        } else if (list && fill->item) {
            json_add_count(ctx, link, "items", json_count(fill_value(fill, slice_of(list))));
        }
        json_add_flag(ctx, link, "in_section", list && fill->item && fill->in_section);
        const Match *match = &matches->items[index];
        link_place(ctx, link, text, number, match->start, match->end);
        link_note_equals(ctx, link, &lines, slice_between(text.data + match->start, text.data + match->end));
        TRY(holder ? link_add(ctx, holder, link) : recorder->keep(recorder->payload, spot->node, link));
    }
    return 0;
}

int link_recording_walk(Walk *out, LinkRecorder *recorder) {
    return walk_open(out, recorder->fill->ctx, LINKED_SPOTS, record, recorder);
}
