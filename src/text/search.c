/* Finding a text, and showing it as it reads. */
#include "text/search.h"

#include "base/unicode.h"
#include "text/markup.h"
#include "text/match.h"

static bool holds(const Search *search, Slice text) {
    return unicode_find_caseless(text, slice_of(search->reading->find)).data;
}

/* What is no prose is often the same in many places, such as an author's name, and is reported for the first. */
static int report(Search *search, const Spot *spot, const char *state, Slice text) {
    Context *ctx = search->reading->ctx;
    SCRATCH(scratch, ctx);
    const char *address = NULL, *noun = spot->noun;
    if (!(spot->kind & (SPOTS_SHOWN | SPOT_DESCRIPTION | SPOT_ADDRESS))) {
        const char *key = text_format(ctx, "%s %.*s", text_or(noun, ""), SLICE_ARGS(text));
        if (map_get(&search->reported, key))
            return 0;
        TRY(map_put(ctx, &search->reported, key, key));
    }
    search->is_passed_over = false;
    if (search->address)
        TRY(search->address(&address, search, &scratch, spot));
    if (search->is_passed_over)
        return 0;
    if (spot->kind == SPOT_PROPERTY)
        noun = text_format(&scratch, "%s %s", noun, xml_local(spot->node));
    if (state)
        noun = noun ? text_format(&scratch, "%s, %s", noun, state) : state;
    const char *where = address && noun ? text_format(&scratch, "%s (%s)", address, noun) : text_or(address, noun);
    return view_match(search->reading->view, search->reading->find, text_or(where, spot->part->name), text);
}

/* A text whose marks change its meaning is found by how it reads, by how it is stored and by its Markdown, and is
 * never shown without them. */
static int search_marked(Search *search, const Spot *spot, const char *state, Slice plain) {
    Passage *passage = &search->passage;
    BUFFER(literal, passage->ctx);
    BUFFER(marked, passage->ctx);
    passage_add_literal(&literal, passage);
    TRY(markup_write(&marked, passage, GRAMMAR_FULL));
    if (holds(search, buffer_slice(&marked)))
        return report(search, spot, state, buffer_slice(&marked));
    if (holds(search, buffer_slice(&literal)))
        return report(search, spot, state, buffer_slice(&literal));
    if (!holds(search, plain))
        return 0;
    marked.size = 0;
    buffer_format(&marked, "%s is in: %s", search->reading->find, buffer_text(&literal));
    return report(search, spot, state, buffer_slice(&marked));
}

/* Sets `is_found` if the passage, read with these options, has the text. */
static int search_passage(bool *is_found, Search *search, const Spot *spot, unsigned options, const char *state) {
    Passage *passage = &search->passage;
    BUFFER(plain, passage->ctx);
    size_t before = search->reading->view->matches;
    TRY(spot_read(passage, spot, options));
    passage_add_plain(&plain, passage);
    Slice text = buffer_slice(&plain);
    bool has_it = holds(search, text);
    if (!has_it) {
        text = text_as_seen(passage->ctx, text);
        has_it = text.size != plain.size && holds(search, text);
    }
    if (passage_has_meaning_in_marks(passage))
        TRY(search_marked(search, spot, state, text));
    else if (has_it)
        TRY(report(search, spot, state, text));
    *is_found = search->reading->view->matches > before;
    return 0;
}

/* "Title 1" and "_Toc1234" are names that Office made up. */
static bool is_made_up(const Spot *spot) {
    const char *last = text_after_last(spot->text, ' ');
    return spot->kind == SPOT_NAME &&
           (*spot->text == '_' || (text_equal(spot->noun, "name of a shape") && last != spot->text &&
                                   strspn(last, "0123456789") == strlen(last)));
}

static int visit(Walk *walk, Spot *spot) {
    Search *search = walk->payload;
    bool is_found, has_hidden = false, has_deleted = false;
    if (spot->is_twin || spot_is_prompt(spot))
        return 0;
    if (!spot->is_passage)
        return holds(search, slice_of(spot->text)) && !is_made_up(spot)
                   ? report(search, spot, NULL, slice_of(spot->text))
                   : 0;
    TRY(search_passage(&is_found, search, spot, PASSAGE_VISIBLE, NULL));
    EACH (piece, &search->passage.pieces) {
        has_hidden |= piece->is_hidden;
        has_deleted |= piece->is_deleted;
    }
    if (!is_found && has_hidden)
        TRY(search_passage(&is_found, search, spot, 0, "hidden"));
    if (!is_found && has_deleted)
        TRY(search_passage(&is_found, search, spot, PASSAGE_REJECTED, "deleted"));
    return 0;
}

int search_open(Search **out, const Reading *reading) {
    NEED(*out = NEW(reading->ctx, Search));
    (*out)->reading = reading;
    TRY(passage_init(&(*out)->passage, reading->ctx));
    TRY(walk_open(&(*out)->walk, reading->ctx, SPOTS_ALL & ~(unsigned)(SPOT_CODE | SPOT_OPAQUE), visit, *out));
    (*out)->walk.is_reading = true;
    return 0;
}

int search_the_rest(Search *search) {
    search->address = NULL;
    TRY(walk_properties(&search->walk, search->reading->package));
    return walk_package(&search->walk, search->reading->package);
}
