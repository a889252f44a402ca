/* Keeping a link that shows its own address true to what it shows. */
#include "text/spelled.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/unicode.h"

bool is_like_an_address(Slice text) {
    bool has_letter = false, has_sign = false;
    for (size_t at = 0; at < text.size; at++) {
        if (is_space(text.data[at]))
            return false;
        has_letter |= is_letter(text.data[at]);
        has_sign |= at && at + 1 < text.size && strchr("./@", text.data[at]);
    }
    return has_letter && has_sign;
}

/* That of "https://" or "mailto:" at the start, or 0. */
static size_t scheme_size(Slice text) {
    size_t size = 0;
    while (size < text.size && is_letter(text.data[size]))
        size++;
    if (size && size + 3 <= text.size && !memcmp(text.data + size, "://", 3))
        return size + 3;
    return size < text.size && slice_is_caseless((Slice){text.data, size + 1}, "mailto:") ? size + 1 : 0;
}

static Slice without_prefix(Slice address) {
    address = slice_from(address, scheme_size(address));
    return slice_starts_caseless(address, "www.") ? slice_from(address, strlen("www.")) : address;
}

static void skip_slashes(Slice *text) {
    while (text->size && *text->data == '/')
        *text = slice_from(*text, 1);
}

/* Takes a byte off an address, also one that is percent-encoded. */
static char take_byte(Slice *text) {
    const char *at = text->data;
    bool is_encoded = text->size >= 3 && *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
    *text = slice_from(*text, is_encoded ? 3 : 1);
    if (!is_encoded)
        return *at;
    return (char)strtol((char[]){at[1], at[2], 0}, NULL, 16);
}

/* A query, more of one, or a fragment. */
static bool is_suffix(Slice rest) {
    return rest.size > 1 && strchr("?&#", *rest.data) && !is_space(rest.data[1]);
}

/* The first "…" or "..." of a text, or nothing. */
static Slice ellipsis_in(Slice text) {
    for (; text.size; text = slice_from(text, 1)) {
        if (slice_starts(text, "…"))
            return (Slice){text.data, strlen("…")};
        if (slice_starts(text, "..."))
            return (Slice){text.data, strlen("...")};
    }
    return (Slice){0};
}

typedef enum Likeness { LIKE_EXACTLY, LIKE_IN_ANY_CASE } Likeness;

/* Takes off both what they start with alike. */
static void skip_shared(Slice *words, Slice *address, Likeness likeness) {
    for (;;) {
        skip_slashes(words);
        skip_slashes(address);
        if (!words->size || !address->size)
            return;
        Slice later_words = *words, later_address = *address;
        char shown = take_byte(&later_words), real = take_byte(&later_address);
        if (likeness == LIKE_EXACTLY ? shown != real : to_lower(shown) != to_lower(real))
            return;
        *words = later_words;
        *address = later_address;
    }
}

static bool spells_whole(Slice words, Slice address, Likeness likeness) {
    bool has_both = words.size && address.size;
    skip_shared(&words, &address, likeness);
    if (words.size && address.size)
        return false;
    Slice rest = words.size ? words : address;
    return !rest.size || (has_both && is_suffix(rest));
}

/* An ellipsis stands for the end of the address, or for some of its middle. */
static bool spells(Slice words, Slice address, Likeness likeness) {
    words = without_prefix(words);
    address = without_prefix(address);
    Slice gap = ellipsis_in(words);
    if (spells_whole(words, address, likeness))
        return true;
    if (!gap.size)
        return false;
    Slice head = slice_between(words.data, gap.data), tail = slice_from(words, head.size + gap.size);
    if (!is_like_an_address(head))
        return false;
    skip_shared(&head, &address, likeness);
    if (head.size)
        return false;
    while (tail.size && address.size && !spells_whole(tail, address, likeness))
        take_byte(&address);
    return !tail.size || address.size;
}

/* Letter case tells a new address from the old only where the old words had it right. */
static bool still_spells(Slice words, Slice old_words, const char *address) {
    bool was_exact = spells(old_words, slice_of(address), LIKE_EXACTLY);
    return spells(words, slice_of(address), was_exact ? LIKE_EXACTLY : LIKE_IN_ANY_CASE);
}

/* Takes the first word off a text, and gives it without the brackets and punctuation around it. */
static Slice take_word(Slice *text) {
    *text = slice_trim(*text);
    const char *start = text->data, *end = start, *limit = start + text->size;
    while (end < limit && !is_space(*end))
        end++;
    *text = slice_between(end, limit);
    while (start < end && strchr("(<[\"'", *start))
        start++;
    while (start < end && strchr(")>]\"'.,;:!?", end[-1]) && !(end - start > 3 && !memcmp(end - 3, "...", 3)))
        end--;
    return slice_between(start, end);
}

Slice spelling_in(Slice words, const char *address) {
    /* A name such as "Contact" is no spelling of the file "contact". */
    if (spells(words, slice_of(address), is_like_an_address(words) ? LIKE_IN_ANY_CASE : LIKE_EXACTLY))
        return words;
    while (words.size) {
        Slice word = take_word(&words);
        if (is_like_an_address(word) && spells(word, slice_of(address), LIKE_IN_ANY_CASE))
            return word;
    }
    return (Slice){0};
}

Slice link_spelling(const Passage *passage, const Piece *piece) {
    if (piece->kind != PIECE_OPEN || text_is_empty(piece->address))
        return (Slice){0};
    return spelling_in(slice_trim(piece_content(passage, piece)), piece->address);
}

bool link_is_spelled_loosely(const Passage *passage, const Piece *piece) {
    Slice spelling = link_spelling(passage, piece);
    return spelling.size && (ellipsis_in(spelling).size || !spells(spelling, slice_of(piece->address), LIKE_EXACTLY));
}

/* Stricter than is_like_an_address, since prose has "and/or" and "e.g". A host ends in two letters or more. */
static bool is_address_of_kind(Slice word, bool is_mail) {
    Slice gap = ellipsis_in(word);
    if (gap.size)
        word = slice_between(word.data, gap.data);
    size_t start = scheme_size(word), end = start, letters = 0;
    while (end < word.size && !strchr("/?#:", word.data[end]))
        end++;
    while (start + letters < end && is_letter(word.data[end - letters - 1]))
        letters++;
    bool has_mailbox = memchr(word.data, '@', end);
    return has_mailbox == is_mail && letters >= 2 && start + letters < end && word.data[end - letters - 1] == '.';
}

bool is_whole_address(const char *address) {
    size_t scheme = scheme_size(slice_of(address));
    Slice host = {address + scheme, strcspn(address + scheme, "/?#")};
    return scheme && !memchr(host.data, ' ', host.size) &&
           memchr(host.data, text_starts(address, "mailto:") ? '@' : '.', host.size);
}

/* The only address among the words that is of the old one's kind, or nothing. */
static Slice address_among(Slice words, const char *old) {
    Slice found = {0};
    while (words.size) {
        Slice word = take_word(&words);
        if (!is_address_of_kind(word, text_starts(old, "mailto:")))
            continue;
        if (found.size)
            return (Slice){0};
        found = word;
    }
    return found;
}

static bool gives_address(const Passage *wanted, const char *address) {
    EACH (piece, &wanted->pieces)
        if (text_equal(piece->address, address))
            return true;
    return false;
}

int spelled_note(Map *out, Context *ctx, const Passage *old, const Passage *wanted) {
    *out = (Map){0};
    EACH (piece, &old->pieces)
        if (old->part && link_spelling(old, piece).size && !(wanted && gives_address(wanted, piece->address)))
            TRY(map_put(ctx, out, text_copy(ctx, piece->address),
                        slice_copy(ctx, slice_trim(piece_content(old, piece)))));
    return 0;
}

/* What a new text has in place of the address that a link shows, or nothing. One that is cut short goes first. */
static Slice other_address(const Passage *old, const Piece *piece, Slice words) {
    Slice spelling = link_spelling(old, piece), found = {0};
    while (spelling.size && words.size) {
        Slice word = take_word(&words);
        if (slice_equal(word, spelling))
            return (Slice){0};
        if (!ellipsis_in(found).size && is_address_of_kind(word, text_starts(piece->address, "mailto:")) &&
            !still_spells(word, spelling, piece->address) &&
            !memmem(old->text.data, old->text.size, word.data, word.size))
            found = word;
    }
    return found;
}

bool link_gets_another_address(const Passage *old, const Piece *piece, Slice words) {
    return other_address(old, piece, words).size;
}

bool link_gets_a_cut_address(const Passage *old, const Piece *piece, Slice words) {
    return ellipsis_in(other_address(old, piece, words)).size;
}

bool link_is_field(const Piece *piece) {
    return xml_is_any(piece->node, "w:fldChar w:fldSimple");
}

bool link_loses_its_mailbox(const Passage *old, const Piece *piece, Slice words) {
    Slice mailbox = link_spelling(old, piece);
    if (!mailbox.size || !words.size || !text_starts(piece->address, "mailto:") ||
        unicode_find_caseless(words, mailbox).size)
        return false;
    return !link_gets_another_address(old, piece, words);
}

/* Takes the first run of letters, or of digits, off a text. */
static Slice take_run(Slice *text) {
    const char *start = text->data, *limit = start + text->size;
    while (start < limit && !is_letter(*start) && !is_digit(*start))
        start += slice_starts(slice_between(start, limit), "%20") ? strlen("%20") : 1;
    const char *end = start;
    while (end < limit && (is_digit(*start) ? is_digit(*end) : is_letter(*end)))
        end++;
    *text = slice_between(end, limit);
    return slice_between(start, end);
}

static bool has_run(Slice text, Slice run) {
    while (text.size)
        if (unicode_equal_caseless(take_run(&text), run))
            return true;
    return false;
}

/* A year in an address is often just a folder. */
static bool is_number(Slice run) {
    bool is_year = run.size == 4 && (!memcmp(run.data, "19", 2) || !memcmp(run.data, "20", 2));
    return run.size && is_digit(*run.data) && !is_year;
}

static bool is_serial_number(Slice run) {
    return run.size >= 3 && is_number(run);
}

/* As "…/AB-12" has "AB-12" and "…?q=12+High+Street" has "12 High Street". A number alone may be there by chance. */
static bool has_all_words(Slice address, Slice words) {
    size_t count = 0;
    for (Slice run; (run = take_run(&words)).size; count++) {
        if (!has_run(address, run))
            return false;
    }
    return count > 1;
}

/* The mailbox of a role (RFC 2142, and others as usual) is still right when the role gets other words. */
static bool is_name(Slice run) {
    Slice roles =
        slice_of("info marketing sales support abuse security webmaster contact help helpdesk hello mail email press "
                 "media jobs careers hr billing accounts finance office team admin service privacy legal feedback");
    if (has_run(roles, run))
        return false;
    return run.size >= 2 && is_capital(*run.data);
}

bool link_loses_its_subject(const Passage *old, const Piece *piece, Slice now) {
    if (text_is_empty(piece->address) || *piece->address == '#' || link_spelling(old, piece).size)
        return false;
    bool is_mail = text_starts(piece->address, "mailto:"), is_named = false;
    bool (*is_subject)(Slice) = is_mail ? is_name : is_serial_number;
    Slice address = slice_from(slice_of(piece->address), scheme_size(slice_of(piece->address)));
    bool is_spelled = !is_mail && has_all_words(address, piece_content(old, piece));
    if (is_mail)
        address.size = strcspn(address.data, "@");
    else if (is_spelled)
        is_subject = is_number;
    for (Slice words = piece_content(old, piece); words.size;) {
        Slice run = take_run(&words);
        if (!is_subject(run))
            continue;
        bool is_in_address = has_run(address, run);
        /* Where the address has all the words, each number counts, as in "23-101". */
        if (is_spelled && has_run(now, run))
            continue;
        /* Any part of a name that stays is the same person: "Ann Lee" may become "Dr Lee". */
        if ((is_in_address || is_mail) && has_run(now, run))
            return false;
        is_named |= is_in_address;
    }
    while (is_named && now.size) {
        Slice run = take_run(&now);
        if (is_subject(run) && !has_run(buffer_slice(&old->text), run))
            return true;
    }
    return false;
}

static size_t count_users(const XmlNode *top, const char *id) {
    size_t count = 0;
    EACH_BELOW (node, top, NULL)
        count += text_equal(xml_get(node, "r:id"), id);
    return count;
}

/* Other links may share its relationship, and those stay as they are. */
static int readdress(Context *ctx, const Passage *passage, const Piece *opening, const char *address) {
    NodeList users = {0};
    Relationship *link;
    XmlNode *root;
    if (xml_is(opening->node, "w:hyperlink"))
        TRY(LIST_ADD(ctx, &users, opening->node));
    for (const Piece *piece = opening + 1; piece < passage->pieces.items + opening->partner; piece++)
        if (xml_child(piece->look, "a:hlinkClick"))
            TRY(LIST_ADD(ctx, &users, xml_child(piece->look, "a:hlinkClick")));
    TRY(part_relationship(&link, passage->part, users.count ? xml_get(*users.items, "r:id") : NULL));
    if (!link || !text_equal(link->target, opening->address))
        return 0;
    Context *lasting = passage->part->package->ctx;
    address = text_copy(lasting, address);
    TRY(part_xml(&root, passage->part));
    if (count_users(root, link->id) == users.count)
        return part_readdress(passage->part, link, address);
    TRY(part_link_external(&link, passage->part, "hyperlink", address));
    EACH (user, &users)
        xml_set(lasting, *user, "r:id", link->id);
    return 0;
}

int spelled_follow(const Map *noted, Context *ctx, const Passage *old) {
    if (!noted->count)
        return 0;
    PASSAGE(now, ctx);
    now.part = old->part;
    TRY(passage_read(&now, old->node, 0));
    EACH (piece, &now.pieces) {
        const char *before = piece->kind == PIECE_OPEN && piece->address ? map_get(noted, piece->address) : NULL;
        if (!before)
            continue;
        Slice words = slice_trim(piece_content(&now, piece)), old_words = spelling_in(slice_of(before), piece->address);
        if (!slice_is(old_words, before))
            words = address_among(words, piece->address);
        /* Words without a scheme are an address only where the old ones had none either. */
        if (!is_like_an_address(words) || slice_equal(words, old_words) || ellipsis_in(words).size ||
            (!scheme_size(words) && scheme_size(old_words)))
            continue;
        /* Words that still show the address are no reason to lose a query, a fragment or a case that they never showed.
         */
        bool hides_suffix = strpbrk(piece->address, "?#") && !strpbrk(before, "?#");
        bool hides_case = !spells(old_words, slice_of(piece->address), LIKE_EXACTLY);
        if ((hides_suffix || hides_case) && still_spells(words, old_words, piece->address))
            continue;
        BUFFER(address, ctx);
        buffer_append(&address,
                      (Slice){piece->address, scheme_size(words) ? 0 : scheme_size(slice_of(piece->address))});
        for (size_t at = 0; at < words.size; at++)
            buffer_format(&address, strchr("\"<>^`|", words.data[at]) ? "%%%02X" : "%c", words.data[at]);
        TRY(readdress(ctx, &now, piece, buffer_text(&address)));
    }
    return 0;
}
