#include "text/replace.h"

#include "base/effect.h"
#include "base/unicode.h"
#include "text/spelled.h"

static int find_with_matcher(Replacement *replacement, Slice text) {
    return matcher_find(&replacement->matches, replacement->payload, text, replacement->with);
}

int replacement_new(Replacement **out, Context *ctx, MatchFinder finder, void *payload) {
    NEED(*out = NEW(ctx, Replacement));
    **out = (Replacement){.ctx = ctx, .scribes = scribes_new(ctx), .finder = finder, .payload = payload};
    return passage_init(&(*out)->text, ctx);
}

int replacement_open(Replacement **out, Context *ctx, const Json *op) {
    Matcher *matcher;
    TRY(matcher_open(&matcher, ctx, op));
    TRY(replacement_new(out, ctx, find_with_matcher, matcher));
    Replacement *replacement = *out;
    effect_allow(op, "links optional skip_untrackable");
    replacement->op = op;
    replacement->find = json_string(op, "find", "");
    replacement->with = json_string(op, "with", "");
    replacement->occurrence = (size_t)json_integer(op, "occurrence", 0);
    replacement->expected = json_integer(op, "expect", -1);
    return buffer_attach(&replacement->unmatched, ctx);
}

static void keep_occurrence(Replacement *replacement, Slice text) {
    MatchList *matches = &replacement->matches;
    size_t kept = 0, number = replacement->seen;
    uint64_t hash = matches->count ? hash_bytes(text, 0) : 0;
    EACH (match, matches) {
        if (replacement->is_twin ? replacement->chosen != hash + match->end : ++number != replacement->occurrence)
            continue;
        replacement->chosen = replacement->is_twin ? 0 : hash + match->end;
        matches->items[kept++] = *match;
    }
    matches->count = kept;
}

int replacement_match(Replacement *replacement, Slice text) {
    replacement->matches.count = 0;
    TRY(replacement->finder(replacement, text));
    size_t found = replacement->matches.count;
    if (!found && !replacement->seen && replacement->find)
        suggest_consider(&replacement->unmatched, replacement->find, text);
    else if (found && !replacement->seen)
        buffer_release(&replacement->unmatched);
    if (replacement->occurrence)
        keep_occurrence(replacement, text);
    if (!replacement->is_twin) {
        replacement->seen += found;
        replacement->count += replacement->matches.count;
    }
    return 0;
}

bool replacement_would_match(Replacement *replacement, Slice text) {
    replacement->matches.count = 0;
    if (!replacement->status)
        replacement->status = replacement->finder(replacement, text);
    return replacement->matches.count;
}

/* A slide's number or date is worked out anew when it is shown, so no match may touch it. */
static void bar_fields(Passage *passage) {
    EACH (piece, &passage->pieces)
        if (piece->kind == PIECE_CHARACTER && piece->role == PIECE_FIELD && piece->size)
            memset(passage->text.data + piece->start, BARRIER, piece->size);
}

/* The walk comes to a link's address after its words. */
static int note_spelled_links(Replacement *replacement) {
    const Passage *passage = &replacement->text;
    const Match *match = replacement->matches.items, *end = match + replacement->matches.count;
    EACH (piece, &passage->pieces) {
        Slice spelling = link_spelling(passage, piece);
        if (!spelling.size)
            continue;
        size_t start = (size_t)(spelling.data - passage->text.data);
        while (match < end && match->start < start)
            match++;
        if (match < end && match->end <= start + spelling.size)
            TRY(map_put(replacement->ctx, &replacement->spelled, text_copy(replacement->ctx, piece->address),
                        replacement));
    }
    return 0;
}

/* Whether the match, applied to an address, changes just the number that it changes in the words. */
static bool fits_address(const Match *match, Slice text, const char *address) {
    Slice found = {text.data + match->start, match->end - match->start};
    const char *at = memmem(address, strlen(address), found.data, found.size);
    if (!at || at == address || !*match->with || strpbrk(match->with, " \t\n/?#&%") || text_starts(address, "mailto:"))
        return false;
    const char *rest = at + found.size;
    return strchr("/=#", at[-1]) && (!*rest || strchr("/&#?", *rest)) &&
           !memmem(rest, strlen(rest), found.data, found.size);
}

static bool address_has_a_match(const char *address, Slice text, const MatchList *matches) {
    EACH (match, matches)
        if (memmem(address, strlen(address), text.data + match->start, match->end - match->start))
            return true;
    return false;
}

/* The address with the matches that it has itself replaced. The passage's matches stay. */
static int address_replaced(const char **out, Context *ctx, Replacement *replacement, const char *address) {
    MatchList kept = replacement->matches;
    replacement->matches = (MatchList){0};
    int status = replacement->finder(replacement, slice_of(address));
    *out = status ? address : matches_applied(ctx, slice_of(address), &replacement->matches);
    replacement->matches = kept;
    return status;
}

/* The address with the changes of its spelling, where it has that in another case. */
static int address_respelled(const char **out, Context *ctx, const Replacement *replacement, const Piece *piece) {
    Slice spelling = link_spelling(&replacement->text, piece), address = slice_of(piece->address),
          same = unicode_find_caseless(address, spelling);
    size_t start = (size_t)(spelling.data - replacement->text.text.data);
    MatchList moved = {0};
    EACH (match, &replacement->matches) {
        if (same.size != spelling.size || match->start < start || match->end > start + spelling.size)
            continue;
        size_t at = (size_t)(same.data - address.data) + match->start - start;
        TRY(LIST_ADD(ctx, &moved, (Match){at, at + match->end - match->start, match->with}));
    }
    *out = matches_applied(ctx, address, &moved);
    return 0;
}

/* A link that shows its address loosely follows only to an address that the new words spell. */
static int follow_loosely(bool *can_follow, Replacement *replacement, const Piece *piece, Slice now) {
    Context *ctx = replacement->ctx;
    const char *address;
    TRY(address_replaced(&address, ctx, replacement, piece->address));
    if (text_equal(address, piece->address) || !spelling_in(now, address).size)
        TRY(address_respelled(&address, ctx, replacement, piece));
    *can_follow = !text_equal(address, piece->address) && spelling_in(now, address).size;
    if (*can_follow)
        TRY(map_put(ctx, &replacement->readdressed, text_copy(ctx, piece->address), address));
    return 0;
}

/* A link whose words come to name another case, person or address must not go on leading to the old one. */
static int mind_outdated_links(Replacement *replacement, bool is_tracking) {
    const Passage *passage = &replacement->text;
    Slice text = buffer_slice(&passage->text);
    if (!replacement->find || !json_boolean(replacement->op, "links", true))
        return 0;
    EACH (piece, &passage->pieces) {
        if (piece->kind != PIECE_OPEN || text_is_empty(piece->address))
            continue;
        const Match *match = replacement->matches.items, *end = match + replacement->matches.count;
        while (match < end && match->end <= piece->start)
            match++;
        if (match == end || match->start >= passage->pieces.items[piece->partner].start)
            continue;
        SCRATCH(scratch, replacement->ctx);
        Slice now = slice_of(matches_applied(&scratch, text, &replacement->matches));
        Slice found = {text.data + match->start, match->end - match->start};
        bool is_field = link_is_field(piece), is_respelled = link_gets_another_address(passage, piece, now);
        bool can_follow = !is_tracking && !is_field &&
                          (replacement->occurrence || address_has_a_match(piece->address, text, &replacement->matches));
        if (is_respelled && replacement->occurrence && link_gets_a_cut_address(passage, piece, now))
            can_follow = false;
        else if (is_respelled && !is_tracking && !is_field && !replacement->occurrence &&
                 link_is_spelled_loosely(passage, piece))
            TRY(follow_loosely(&can_follow, replacement, piece, now));
        if (!link_loses_its_subject(passage, piece, now) && (!is_respelled || can_follow))
            continue;
        bool is_asked = (json_get(replacement->op, "links") || is_like_an_address(found)) &&
                        memmem(piece->address, strlen(piece->address), found.data, found.size);
        if (is_tracking || replacement->occurrence ||
            !(is_asked || (!is_field && fits_address(match, text, piece->address))))
            return FAIL(replacement->ctx, QUIRE_REFUSED,
                        "First write the link as [new words](new address) with set_text's markdown, or as [words]() to "
                        "remove it. "
                        "links: false keeps its address.",
                        "%s would name something else, and still lead to %s",
                        piece_name(replacement->ctx, passage, piece), text_brief(replacement->ctx, piece->address, 80));
        TRY(map_put(replacement->ctx, &replacement->spelled, text_copy(replacement->ctx, piece->address), replacement));
    }
    return 0;
}

int replacement_in_passage(Replacement *replacement, Scribe *scribe, const XmlNode *node, unsigned options) {
    Passage *passage = &replacement->text;
    TRY(passage_read(passage, node, options));
    bar_fields(passage);
    TRY(replacement_match(replacement, buffer_slice(&passage->text)));
    if (!replacement->matches.count)
        return 0;
    Map spelled = {0};
    TRY(mind_outdated_links(replacement, scribe->is_tracking));
    if (!replacement->occurrence)
        TRY(note_spelled_links(replacement));
    else if (!scribe->is_tracking && json_boolean(replacement->op, "links", true))
        TRY(spelled_note(&spelled, replacement->ctx, passage, NULL));
    TRY(passage_replace(scribe, passage, &replacement->matches,
                        passage->dialect == DIALECT_WORD ? replacement->mode : REPLACE_WHOLE));
    return spelled_follow(&spelled, replacement->ctx, passage);
}

const char *replacement_in_string(Replacement *replacement, const char *text) {
    Slice whole = slice_of(text_or(text, ""));
    if (!replacement->status)
        replacement->status = replacement_match(replacement, whole);
    if (replacement->status || !replacement->matches.count)
        return NULL;
    return matches_applied(replacement->ctx, whole, &replacement->matches);
}

int replacement_end(Replacement *replacement) {
    Context *ctx = replacement->ctx;
    size_t found = replacement->occurrence ? replacement->seen : replacement->count;
    bool may_skip = replacement->occurrence || json_boolean(replacement->op, "skip_untrackable", false);
    TRY(replacement->status);
    if (replacement->untracked && !(found && may_skip))
        return FAIL(ctx, QUIRE_REFUSED,
                    found ? "Use track_changes: false, or leave those as they are with skip_untrackable: true."
                          : "Make this change in a call with track_changes: false, and say so in a comment.",
                    "\"%s\" is %s in charts, SmartArt or imported text, where Word cannot track a change",
                    text_brief(ctx, replacement->find, 80), found ? "also" : "only");
    bool may_have_none =
        replacement->expected < 0 && (replacement->followed || json_boolean(replacement->op, "optional", false));
    if (!found && replacement->expected && !may_have_none)
        return suggest_no_match(ctx, &replacement->unmatched, replacement->find);
    const char *hint = "office_parse with find lists each match and its address.",
               *find = text_brief(ctx, replacement->find, 80);
    if (replacement->expected >= 0 && found != (size_t)replacement->expected)
        return FAIL(ctx, QUIRE_NO_MATCH, hint, "\"%s\" has %zu matches, not the %" PRId64 " expected", find, found,
                    replacement->expected);
    if (found < replacement->occurrence)
        return FAIL(ctx, QUIRE_NO_MATCH, hint, "\"%s\" has %zu matches, so there is no occurrence %zu", find, found,
                    replacement->occurrence);
    return 0;
}

int replacement_report(Replacement *replacement, Json *change) {
    Context *ctx = replacement->ctx;
    json_add_count(ctx, change, "replaced", replacement->count);
    json_add(change, "also_in", replacement->followed);
    if (replacement->untracked)
        json_add_count(ctx, change, "not_replaced", replacement->untracked);
    return replacement_end(replacement);
}

int replacement_in_drawing(Replacement *replacement, XmlNode *top) {
    for (XmlNode *paragraph = xml_is(top, "a:p") ? top : xml_find(top, "a:p"); paragraph;
         paragraph = xml_find_next(paragraph, top, "a:p")) {
        replacement->is_twin = xml_ancestor(paragraph, "mc:Fallback");
        TRY(replacement_in_passage(replacement, &replacement->scribes.drawing, paragraph, 0));
    }
    replacement->is_twin = false;
    return 0;
}

static bool changes_address(Replacement *replacement, const char *address) {
    if (json_get(replacement->op, "links") || !replacement->op)
        return json_boolean(replacement->op, "links", true);
    if (map_get(&replacement->spelled, address))
        return true;
    if (!replacement_would_match(replacement, slice_of(address)))
        return false;
    const Match *match = replacement->matches.items;
    return is_like_an_address(slice_between(address + match->start, address + match->end));
}

void replacement_note_followed(Replacement *replacement, const char *place, size_t count) {
    Context *ctx = replacement->ctx;
    if (!replacement->followed)
        replacement->followed = json_new_object(ctx);
    json_set(replacement->followed, place,
             json_new_number(ctx, json_number(replacement->followed, place, 0) + (double)count));
}

static const char *followed_key(const Spot *spot) {
    if (spot->kind == SPOT_ADDRESS)
        return "links";
    if (spot->kind == SPOT_PROPERTY)
        return "properties";
    if (xml_is(spot->node, "p14:section"))
        return "sections";
    return xml_is(spot->node, "p:custShow") ? "custom_shows" : "descriptions";
}

static int follow_in(Replacement *replacement, Spot *spot) {
    const char *planned = spot->kind == SPOT_ADDRESS ? map_get(&replacement->readdressed, spot->text) : NULL;
    if (planned) {
        spot->text = planned;
        if (!spot->is_twin)
            replacement_note_followed(replacement, followed_key(spot), 1);
        return 0;
    }
    if ((spot->kind == SPOT_ADDRESS && !changes_address(replacement, spot->text)) ||
        !replacement_would_match(replacement, slice_of(spot->text)))
        return 0;
    const char *key = followed_key(spot);
    const char *old = spot->text;
    replacement->is_twin = true;
    const char *text = text_or(replacement_in_string(replacement, old), old);
    if (spot->kind == SPOT_ADDRESS && replacement->op && !json_get(replacement->op, "links") &&
        *json_string(replacement->op, "with", "") && is_whole_address(old) && !is_whole_address(text))
        return FAIL(replacement->ctx, QUIRE_REFUSED,
                    "Give links: false to change only its words, or remove the link first. To take an address out "
                    "for good, use redact.",
                    "the link to %s would lead to \"%s\", which is no address", text_brief(replacement->ctx, old, 80),
                    text_brief(replacement->ctx, text, 80));
    /* Words that become another option of their list choose that one, and rename none. */
    if (xml_is(spot->node, "w:listItem") && xml_child_with(spot->node->parent, "w:listItem", "w:displayText", text))
        return 0;
    spot->text = text;
    if (!spot->is_twin)
        replacement_note_followed(replacement, key, replacement->matches.count);
    return 0;
}

int replacement_spare(Replacement *replacement, const XmlNode *node) {
    uintptr_t key = (uintptr_t)node;
    return map_store(replacement->ctx, &replacement->spared,
                     slice_keep(replacement->ctx, (Slice){(const char *)&key, sizeof key}), node);
}

bool replacement_spares(const Replacement *replacement, const Spot *spot) {
    for (const XmlNode *node = spot->anchor; node && replacement->spared.count; node = node->parent) {
        uintptr_t key = (uintptr_t)node;
        if (map_find(&replacement->spared, (Slice){(const char *)&key, sizeof key}))
            return true;
    }
    return false;
}

static int replace_in_spot(Walk *walk, Spot *spot) {
    Replacement *replacement = walk->payload;
    Scribe *scribe = scribe_of(&replacement->scribes, spot);
    int status = 0;
    if (replacement_spares(replacement, spot))
        return 0;
    replacement->text.styles = spot->styles;
    replacement->text.font = spot->font;
    replacement->is_twin = spot->is_twin;
    if (replacement->scribes.word.is_tracking && !scribe->is_tracking) {
        if (spot->is_passage)
            TRY(spot_read(&replacement->text, spot, 0));
        if (!spot->is_twin &&
            replacement_would_match(replacement,
                                    spot->is_passage ? buffer_slice(&replacement->text.text) : slice_of(spot->text)))
            replacement->untracked += replacement->matches.count;
    } else if (spot->is_passage) {
        replacement->text.part = spot->part;
        status = replacement_in_passage(replacement, scribe, spot->node, spot->options);
        replacement->text.part = NULL;
    } else if (spot->kind & SPOTS_SHOWN) {
        spot->text = text_or(replacement_in_string(replacement, spot->text), spot->text);
    } else {
        replacement->in_address = spot->kind == SPOT_ADDRESS;
        status = follow_in(replacement, spot);
        replacement->in_address = false;
    }
    replacement->is_twin = false;
    return status ? status : replacement->status;
}

int replacement_walk(Walk *out, Replacement *replacement) {
    /* A fill has to learn of every placeholder, also of those that it cannot fill while tracking. */
    bool follows = !replacement->occurrence && !(replacement->scribes.word.is_tracking && replacement->find);
    return walk_open(out, replacement->ctx,
                     SPOTS_SHOWN | (follows ? SPOT_DESCRIPTION | SPOT_ADDRESS | SPOT_PROPERTY : 0), replace_in_spot,
                     replacement);
}
