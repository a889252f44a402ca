#include "review/items.h"

#include "base/digest.h"
#include "base/unicode.h"
#include "drawing/chart_read.h"

enum { WHOLE_UP_TO = 200, AROUND = 40, LONGEST = 1000 };

static uint64_t hash_text(const char *text, uint64_t seed) {
    return hash_bytes(slice_of(text), seed);
}

uint64_t xml_fingerprint(const XmlNode *node) {
    if (!node || xml_is_any(node, "w:lang w:noProof w:rPrChange a:extLst p:extLst") ||
        (!node->first && !node->attributes && text_ends(node->name, "Pr")))
        return 0;
    uint64_t own = 0, below = 0;
    for (const XmlAttribute *item = node->attributes; item; item = item->next)
        if (!text_starts(item->name, "w:rsid") && !text_starts(item->name, "xmlns") && !text_starts(item->name, "r:") &&
            !text_in(item->name, "lang altLang dirty err smtClean w:hint"))
            own += hash_text(item->value, hash_text(item->name, 0));
    EACH_CHILD (child, node)
        below += xml_fingerprint(child);
    return !own && !below && text_ends(node->name, "Pr") ? 0 : hash_text(node->name, own + 31 * below);
}

static void describe_look(Buffer *out, const XmlNode *look) {
    static const char *const marks[][2] = {{"b", "bold"}, {"i", "italic"}, {"u", "underlined"}, {"strike", "struck"}};
    for (size_t index = 0; index < COUNT(marks); index++) {
        const char *value = xml_get(look, marks[index][0]);
        if (value && !text_in(value, "0 false none noStrike"))
            buffer_format(out, "%s ", marks[index][1]);
    }
    double size = xml_number(look, "sz", 0) / 100;
    const char *font = xml_get(xml_child(look, "a:latin"), "typeface");
    const char *colour = xml_get(xml_child(xml_child(look, "a:solidFill"), NULL), "val");
    if (size > 0)
        buffer_format(out, "%gpt ", size);
    buffer_format(out, "%s%s%s%s", text_or(font, ""), font ? " " : "", text_or(colour, ""), colour ? " " : "");
}

Trait runs_trait(Context *ctx, const XmlNode *top) {
    BUFFER(looks, ctx);
    uint64_t detail = 0, previous = 0;
    EACH_BELOW (text, top, "a:t") {
        const XmlNode *look = xml_child(text->parent, "a:rPr");
        uint64_t own = xml_fingerprint(look);
        if (own == previous || !*xml_text(text))
            continue;
        previous = own;
        detail = hash_bytes((Slice){(const char *)&own, sizeof own}, detail);
        size_t start = looks.size;
        describe_look(&looks, look);
        if (looks.size > start)
            buffer_format(&looks, "from \"%s\"; ", text_brief(ctx, xml_text(text), 20));
    }
    return (Trait){.kind = "format",
                   .value = looks.size ? slice_copy(ctx, (Slice){looks.data, looks.size - 2}) : "plain",
                   .detail = detail};
}

int item_add_trait(Item *item, Context *ctx, const char *kind, const char *value, uint64_t detail) {
    return LIST_ADD(ctx, &item->traits,
                    (Trait){.kind = kind, .value = text_or(value, ""), .detail = hash_text(value, detail)});
}

int item_add_graphics(Item *item, Context *ctx, Part *part, const XmlNode *top) {
    EACH_BELOW (node, top, NULL) {
        Part *target;
        Json *described;
        BUFFER(content, ctx);
        if (xml_is(node, "dgm:relIds")) {
            TRY(diagram_describe(&described, ctx, part, node));
            TRY(item_add_trait(item, ctx, "diagram", json_print(ctx, described), 0));
        }
        if (!xml_is_any(node, "a:blip c:chart cx:chart"))
            continue;
        TRY(part_target(&target, part, xml_get(node, xml_is(node, "a:blip") ? "r:embed" : "r:id")));
        if (target && xml_is(node, "a:blip")) {
            TRY(part_read(&content, target));
            TRY(item_add_trait(item, ctx, "picture",
                               text_format(ctx, "%zu bytes, sha256 %.8s", content.size,
                                           digest_of(slice_trim(buffer_slice(&content))).hex),
                               0));
        } else if (target) {
            XmlNode *root;
            TRY(chart_describe(&described, ctx, target));
            TRY(part_peek_xml(&root, ctx, target));
            chart_add_markdown(&content, ctx, described, true);
            uint64_t detail = xml_fingerprint(root);
            EACH_BELOW (leaf, root, NULL)
                if (xml_is_any(leaf, "c:v a:t cx:pt cx:v c:name c:formatCode c:separator"))
                    detail = hash_text(xml_text(leaf), detail);
            TRY(item_add_trait(item, ctx, "chart", buffer_keep(&content, ctx), detail));
        }
    }
    return 0;
}

static const char *shown_text(const Item *item) {
    return item ? text_or(item->shown, item->text) : NULL;
}

/* A row shows its empty cells, without which a value would read as another column's. */
void item_gather_text(Item *item, Context *ctx, const char *separator) {
    BUFFER(text, ctx);
    bool shows_more = false;
    EACH (child, &item->children) {
        shows_more |= child->shown || (item->is_row && !*child->text);
        if (*child->text)
            buffer_format(&text, "%s%s", text.size ? separator : "", child->text);
    }
    item->text = buffer_keep(&text, ctx);
    item->is_container = true;
    if (!shows_more || !*item->text)
        return;
    BUFFER(shown, ctx);
    EACH (child, &item->children)
        if (*child->text || item->is_row)
            buffer_format(&shown, "%s%s", shown.size || (item->is_row && child > item->children.items) ? separator : "",
                          shown_text(child));
    item->shown = buffer_keep(&shown, ctx);
}

/* The part of a text from `start` bytes in to `tail` bytes before its end, with a few words around it. */
static const char *excerpt(Context *ctx, Slice text, size_t start, size_t tail) {
    size_t from = start > AROUND ? start - AROUND : 0, to = text.size - (tail > AROUND ? tail - AROUND : 0);
    while (from && !is_space(text.data[from - 1]) && start - from < 2 * AROUND)
        from--;
    while (to < text.size && !is_space(text.data[to]) && to - (text.size - tail) < 2 * AROUND)
        to++;
    Slice piece = utf8_head(utf8_tail(utf8_head(text, to), to - from), LONGEST);
    return text_format(ctx, "%s%.*s%s", from ? "…" : "", SLICE_ARGS(piece),
                       piece.data + piece.size < text.data + text.size ? "…" : "");
}

/* Gives whether an equal change is there already, which then has one more place. */
static bool join_group(Diff *diff, const char *key, const char *where) {
    enum { MOST_PLACES = 5 };
    Json *group = map_get(&diff->groups_by_change, key), *also = json_get(group, "also");
    if (!group)
        return false;
    if (text_equal(json_string(group, "last", NULL), where))
        return true;
    json_set(group, "last", json_new_string(diff->ctx, text_copy(diff->ctx, where)));
    json_set(group, "places", json_new_number(diff->ctx, json_number(group, "places", 1) + 1));
    if (diff->names_all_places || json_count(also) < MOST_PLACES)
        json_add_string(diff->ctx, json_array_at(diff->ctx, group, "also"), NULL, text_copy(diff->ctx, where));
    return true;
}

void diff_report_groups(Diff *diff) {
    Json *groups = diff->groups;
    diff->groups = NULL;
    for (Json *group; (group = json_first(groups));) {
        json_remove(groups, group);
        json_remove(group, json_get(group, "last"));
        if (++diff->count <= diff->most)
            json_add(diff->changes, NULL, group);
    }
}

void diff_report(Diff *diff, const char *kind, const char *where, const char *before, const char *after) {
    Context *ctx = diff->ctx;
    const char *key = diff->groups && text_in(kind, "format style numbering")
                          ? text_format(ctx, "%s\n%s\n%s", kind, text_or(before, ""), text_or(after, ""))
                          : NULL;
    if (key ? join_group(diff, key, where) : ++diff->count > diff->most)
        return;
    Slice old = slice_of(text_or(before, "")), new = slice_of(text_or(after, ""));
    size_t start = 0, tail = 0, shorter = MAX(old.size, new.size) > WHOLE_UP_TO ? MIN(old.size, new.size) : 0;
    while (start < shorter && old.data[start] == new.data[start])
        start++;
    while (tail < shorter - start && old.data[old.size - tail - 1] == new.data[new.size - tail - 1])
        tail++;
    Json *change = json_add_object(ctx, key ? diff->groups : diff->changes, NULL);
    if (key && !map_put(ctx, &diff->groups_by_change, key, change))
        json_add_string(ctx, change, "last", text_copy(ctx, where));
    json_add_string(ctx, change, "kind", kind);
    json_add_string(ctx, change, "where", text_copy(ctx, where));
    json_add(change, "before", before ? json_new_string(ctx, excerpt(ctx, old, start, tail)) : json_new_null(ctx));
    json_add(change, "after", after ? json_new_string(ctx, excerpt(ctx, new, start, tail)) : json_new_null(ctx));
}

static uint64_t hash_item(const Item *item) {
    return hash_text(*item->text ? item->text : item->identity, item->is_container);
}

static int list_hashes(Map *out, Context *ctx, Prints *prints, const Items *items) {
    EACH (item, items)
        TRY(LIST_ADD(ctx, prints, (Print){.hash = hash_item(item)}));
    EACH (print, prints)
        TRY(map_store(ctx, out, hash_key(&print->hash), print));
    return 0;
}

/* An item that the other side has word for word needs only enough tokens to count as having moved. */
static int add_tokens(Prints *prints, Context *ctx, const Items *items, const Map *others) {
    EACH (item, items) {
        Print *print = &prints->items[item - items->items], words = {0};
        if (!item->identity && map_find(others, hash_key(&print->hash))) {
            if (slice_trim(slice_of(item->text)).size)
                TRY(LIST_ADD(ctx, &print->tokens, print->hash));
            continue;
        }
        TRY(print_add_words(&words, ctx, slice_of(item->text)));
        for (size_t weight = item->identity ? words.tokens.count + 1 : 0; weight; weight--)
            TRY(print_add(&words, ctx, hash_text(item->identity, weight % 2)));
        print->tokens = words.tokens;
    }
    return 0;
}

static int items_align(Pairings *out, Context *ctx, const Items *before, const Items *after) {
    Prints old = {0}, now = {0};
    Map old_hashes = {0}, new_hashes = {0};
    TRY(list_hashes(&old_hashes, ctx, &old, before));
    TRY(list_hashes(&new_hashes, ctx, &now, after));
    TRY(add_tokens(&old, ctx, before, &new_hashes));
    TRY(add_tokens(&now, ctx, after, &old_hashes));
    return align(out, ctx, &old, &now, true);
}

/* The n-th trait of a kind is held against the other's n-th of that kind. */
static const Trait *counterpart(const Item *item, const Trait *trait, const Item *other) {
    size_t place = 0;
    for (const Trait *earlier = item->traits.items; earlier < trait; earlier++)
        place += text_equal(earlier->kind, trait->kind);
    EACH (candidate, &other->traits)
        if (text_equal(candidate->kind, trait->kind) && !place--)
            return candidate;
    return NULL;
}

static int diff_pair(Diff *diff, const Item *before, const Item *after) {
    bool as_one = !before->is_container || !after->is_container;
    /* A counted number that became plain text reads as before. Its field is reported among the traits. */
    bool is_unlinked = before->traits.count != after->traits.count && text_equal(shown_text(before), shown_text(after));
    if (as_one && !is_unlinked && !text_equal(before->text, after->text))
        TRY(diff_report_text(diff, after->where, shown_text(before), shown_text(after)));
    EACH (trait, &after->traits) {
        const Trait *old = counterpart(after, trait, before);
        if (trait->needs_same_text && !text_equal(before->text, after->text))
            continue;
        if (!old || old->detail != trait->detail)
            diff_report(diff, trait->kind, after->where, old ? old->value : NULL,
                        old && text_equal(old->value, trait->value)
                            ? text_format(diff->ctx, "%s (other details changed)", trait->value)
                            : trait->value);
    }
    EACH (trait, &before->traits)
        if (!counterpart(before, trait, after))
            diff_report(diff, trait->kind, after->where, trait->value, NULL);
    if (after->diff_looks && before->diff_looks)
        TRY(after->diff_looks(diff, before, after));
    size_t count = after->children.count;
    if (as_one)
        return 0;
    if (count != before->children.count || (count > 1 && !after->is_row))
        return items_diff(diff, &before->children, &after->children);
    for (size_t index = 0; index < count; index++)
        TRY(diff_pair(diff, &before->children.items[index], &after->children.items[index]));
    return 0;
}

int items_diff(Diff *diff, const Items *before, const Items *after) {
    SCRATCH(scratch, diff->ctx);
    Pairings pairs;
    TRY(context_check(diff->ctx));
    TRY(items_align(&pairs, &scratch, before, after));
    EACH (pair, &pairs) {
        const Item *old = pair->before == UNPAIRED ? NULL : &before->items[pair->before],
                   *new = pair->after == UNPAIRED ? NULL : &after->items[pair->after];
        if (old && new) {
            if (pair->moved && !xml_ancestor(new->node, "w:comment")) /* Their order in the file means nothing. */
                diff_report(diff, "moved", new->where, old->where, text_brief(&scratch, shown_text(new), 2 * AROUND));
            TRY(diff_pair(diff, old, new));
        } else if (old || new) {
            diff_report(diff, old ? "deleted" : "inserted", old ? old->where : new->where, shown_text(old),
                        shown_text(new));
        }
    }
    return 0;
}

static int lines_of(Items *out, Context *ctx, Slice text) {
    Slice line;
    for (size_t number = 1; slice_split(&line, &text, '\n'); number++)
        if (slice_trim(line).size)
            TRY(LIST_ADD(
                ctx, out,
                (Item){.where = text_format(ctx, "line %zu", number), .text = slice_copy(ctx, slice_trim(line))}));
    return 0;
}

int diff_lines(Diff *diff, Slice before, Slice after) {
    Items old = {0}, new = {0};
    TRY(lines_of(&old, diff->ctx, before));
    TRY(lines_of(&new, diff->ctx, after));
    return items_diff(diff, &old, &new);
}
