/* Comparing paragraphs word by word. A link, a control or a field is one word, and two that match are compared within.
 */
#include "docx/compare/loom.h"
#include "text/words.h"

typedef struct Weaver {
    Comparison *job;
    Context *scratch;
    Loom loom;
    /* Since the last text that neither side touched: whether only ours, only theirs, or both changed something. */
    bool by_ours, by_theirs, by_both;
    bool collides, is_untracked;
    /* Whether the last common text was moved by us or by them alone, and whether the other has changed such text. */
    bool is_moved[2], edits_moved;
    bool has_added[2];       /* Words of ours or of theirs, since then and in this paragraph. */
    bool opens;              /* No common text has been seen in this paragraph. */
    const XmlNode *seconded; /* Their insertion, while ours of the same words is written. */
} Weaver;

/* The bits of one side that stand beside each other, and how far they have been written. */
typedef struct Strand {
    const Bit *bit, *end;
    size_t offset, within; /* In the level's text, and in the bit's. */
    bool is_theirs;
} Strand;

static size_t width_of(const Bit *bit) {
    if (bit->is_own || bit->kind == BIT_MARKER)
        return 0;
    return bit->kind == BIT_TEXT ? bit->text.size : ATOM_SIZE;
}

static void advance(Strand *strand, size_t size) {
    strand->offset += size;
    strand->within += size;
    if (strand->within >= width_of(strand->bit)) {
        strand->bit += strand->bit->length;
        strand->within = 0;
    }
}

static int list_contents(Map *out, Context *scratch, Strand strand) {
    for (const Bit *bit = strand.bit; bit < strand.end; bit += bit->length)
        if (bit->content)
            TRY(map_store(scratch, out, hash_key(&bit->content), bit));
    return 0;
}

/* A thing that the other side has with the same content matches only that. */
static int spell(Buffer *out, Weaver *weaver, Strand strand, const Map *others, Map *atoms) {
    for (const Bit *bit = strand.bit; bit < strand.end; bit += bit->length) {
        if (bit->kind == BIT_TEXT || !width_of(bit)) {
            buffer_append(out, (Slice){bit->text.data, width_of(bit)});
            continue;
        }
        uint64_t hash = bit->sort + (map_find(others, hash_key(&bit->content)) ? bit->content : 0);
        size_t *number = map_find(atoms, hash_key(&hash));
        if (!number) {
            NEED(number = NEW(weaver->scratch, size_t));
            *number = atoms->count;
            TRY(map_store(weaver->scratch, atoms, slice_keep(weaver->scratch, hash_key(&hash)), number));
        }
        bit->is_loose ? atom_add(out, *number) : atom_add_light(out, *number);
    }
    return context_check(weaver->scratch);
}

static int line_up(CommonList *out, Weaver *weaver, Strand ours, Strand theirs) {
    BUFFER(old, weaver->scratch);
    BUFFER(wanted, weaver->scratch);
    Map our_contents = {0}, their_contents = {0}, atoms = {0};
    TRY(list_contents(&our_contents, weaver->scratch, ours));
    TRY(list_contents(&their_contents, weaver->scratch, theirs));
    TRY(spell(&old, weaver, ours, &their_contents, &atoms));
    TRY(spell(&wanted, weaver, theirs, &our_contents, &atoms));
    if (!slice_equal(buffer_slice(&old), buffer_slice(&wanted)))
        return words_for_reader(out, weaver->scratch, buffer_slice(&old), buffer_slice(&wanted));
    return LIST_ADD(weaver->scratch, out, (Common){0, old.size, 0, old.size, false});
}

static void end_cluster(Weaver *weaver) {
    weaver->collides |= weaver->by_ours + weaver->by_theirs + weaver->by_both > 1;
    weaver->by_ours = weaver->by_theirs = weaver->by_both = false;
}

/* A comment that both have stays, and so does any when copies are combined. */
static bool outlasts(const Comparison *job, const Bit *bit, bool is_theirs) {
    if (!xml_is(bit->node, "w:commentReference"))
        return bit->kind == BIT_MARKER;
    const char *id = xml_get(bit->node, "w:id");
    return job->combines || map_get(&job->shared_comments, is_theirs ? map_get(&job->theirs.comment_keys, id)
                                                                     : map_get(&job->ours.comment_keys, id));
}

/* Writes a bit that one side alone has, with all that it holds. `change` is NULL to leave its changes as they are. */
static int write_alone(Weaver *weaver, const Bit *first, Slice text, bool is_theirs, XmlNode *change) {
    Comparison *job = weaver->job;
    bool comes = xml_is_any(change, INSERTED_MARKS);
    for (const Bit *bit = first; bit < first + first->length; bit++) {
        Thread thread = {bit, bit == first ? text : bit->text, {bit->inserted, bit->deleted, NULL}, is_theirs, NULL};
        XmlNode *own = change;
        thread.fate.seconded = is_theirs ? NULL : weaver->seconded;
        if (bit->kind == BIT_MARKER && !own)
            own = is_theirs ? job->insertion : job->deletion;
        if (own && !outlasts(job, bit, is_theirs) && !bit->inserted && !(job->combines && bit->holds_insertion) &&
            (comes || !bit->deleted)) {
            *(xml_is_any(own, INSERTED_MARKS) ? &thread.fate.inserted : &thread.fate.deleted) = own;
            weaver->is_untracked = true;
        }
        if (bit->kind != BIT_MARKER && (change || bit->is_own))
            *(is_theirs || change ? &weaver->by_theirs : &weaver->by_ours) = true;
        if (bit->kind == BIT_MARK)
            weaver->has_added[is_theirs] &= !weaver->opens;
        else if (bit->kind != BIT_MARKER && !bit->deleted && (change || bit->is_own))
            weaver->has_added[is_theirs || change] = true;
        TRY(loom_write(&weaver->loom, thread));
    }
    return 0;
}

typedef enum Passing { PASS_KEEPING, PASS_CHANGING, PASS_SKIPPING } Passing;

/* Writes one side up to an offset. */
static int pass(Weaver *weaver, Strand *strand, size_t until, Passing how) {
    XmlNode *change = strand->is_theirs ? weaver->job->insertion : weaver->job->deletion;
    while (strand->bit < strand->end && strand->offset < until) {
        const Bit *bit = strand->bit;
        size_t size = MIN(width_of(bit) - strand->within, until - strand->offset);
        Slice text = bit->kind == BIT_TEXT && size ? (Slice){bit->text.data + strand->within, size} : bit->text;
        /* What they show as deleted and we do not have is gone already. */
        bool is_gone = strand->is_theirs && size && bit->deleted && !bit->inserted;
        if (bit->kind == BIT_MARKER || (how != PASS_SKIPPING && !is_gone))
            TRY(write_alone(weaver, bit, text, strand->is_theirs, size && how == PASS_CHANGING ? change : NULL));
        advance(strand, size);
    }
    return 0;
}

/* A hash of what a side shows from here to an offset, with its own insertions at both ends. */
static uint64_t hash_shown(Context *scratch, Strand strand, size_t until) {
    BUFFER(text, scratch);
    while (strand.bit < strand.end && (strand.offset < until || !width_of(strand.bit))) {
        const Bit *bit = strand.bit;
        size_t size = MIN(width_of(bit) - strand.within, until - strand.offset);
        uint64_t thing = bit->sort + bit->content;
        if (bit->kind == BIT_TEXT && !bit->deleted)
            buffer_append(&text, size ? (Slice){bit->text.data + strand.within, size} : bit->text);
        else if (bit->kind != BIT_MARKER && !bit->deleted)
            buffer_append(&text, hash_key(&thing));
        advance(&strand, size);
    }
    return text.size ? hash_bytes(buffer_slice(&text), 0) : 0;
}

typedef enum Reach { REACH_ENDS, REACH_LINE, REACH_ALL } Reach;

/* Writes what takes no room at a side's place: only the ends of ranges, all short of a new paragraph, or all. */
static int flush_side(Weaver *weaver, Strand *strand, Reach reach, bool skips_own) {
    while (strand->bit < strand->end && !width_of(strand->bit)) {
        const Bit *bit = strand->bit;
        if ((reach == REACH_ENDS && (bit->kind != BIT_MARKER || text_ends(bit->node->name, "Start"))) ||
            (reach == REACH_LINE && bit->kind == BIT_MARK))
            break;
        if (!skips_own || bit->kind == BIT_MARKER)
            TRY(write_alone(weaver, bit, bit->text, strand->is_theirs, NULL));
        advance(strand, 0);
    }
    return 0;
}

static bool breaks_here(const Strand *strand) {
    return strand->bit < strand->end && !width_of(strand->bit);
}

static const XmlNode *insertion_at(Strand strand) {
    for (; breaks_here(&strand); advance(&strand, 0))
        if (strand.bit->is_own && !strand.bit->deleted)
            return strand.bit->inserted;
    return NULL;
}

static int flush_ours(Weaver *weaver, Strand *ours, Reach reach, const XmlNode *seconded) {
    weaver->seconded = seconded;
    TRY(flush_side(weaver, ours, reach, false));
    weaver->seconded = NULL;
    return 0;
}

/* What both inserted alike is kept once. */
static int flush(Weaver *weaver, Strand *ours, Strand *theirs) {
    uint64_t hash = weaver->job->combines ? hash_shown(weaver->scratch, *ours, ours->offset) : 0;
    bool is_same = hash && hash == hash_shown(weaver->scratch, *theirs, theirs->offset), by_ours = weaver->by_ours;
    const XmlNode *seconded = is_same ? insertion_at(*theirs) : NULL;
    TRY(flush_ours(weaver, ours, REACH_LINE, seconded));
    TRY(flush_side(weaver, theirs, REACH_LINE, is_same));
    weaver->by_ours = is_same ? by_ours : weaver->by_ours;
    bool we_break = breaks_here(ours), they_break = breaks_here(theirs);
    if (!we_break && !they_break)
        return 0;
    /* New paragraphs touch nothing in the one before them, only each other. */
    end_cluster(weaver);
    TRY(flush_ours(weaver, ours, REACH_ALL, seconded));
    TRY(flush_side(weaver, theirs, REACH_ALL, is_same));
    weaver->collides |= we_break && they_break && !is_same;
    weaver->by_ours = weaver->by_theirs = false;
    return 0;
}

static int weave_gap(Weaver *weaver, Strand *ours, Strand *theirs, const Common *next) {
    if (ours->offset == next->old_start && theirs->offset == next->new_start)
        return 0;
    /* They may have accepted a change that is still tracked here. */
    if (weaver->job->combines &&
        hash_shown(weaver->scratch, *ours, next->old_start) == hash_shown(weaver->scratch, *theirs, next->new_start)) {
        TRY(pass(weaver, ours, next->old_start, PASS_KEEPING));
        TRY(pass(weaver, theirs, next->new_start, PASS_SKIPPING));
        return flush_side(weaver, theirs, REACH_ALL, true);
    }
    if (ours->offset == next->old_start)
        TRY(flush_side(weaver, ours, REACH_ENDS, false));
    TRY(pass(weaver, ours, next->old_start, PASS_CHANGING));
    return pass(weaver, theirs, next->new_start, PASS_CHANGING);
}

static Fate common_fate(Weaver *weaver, const Bit *ours, const Bit *theirs) {
    bool is_twice = ours->deleted && theirs->deleted &&
                    !text_equal(xml_get(ours->deleted, "w:author"), xml_get(theirs->deleted, "w:author"));
    /* What one of them moved lives on elsewhere, whatever the other did with it. */
    weaver->collides |= is_twice && (xml_is(ours->deleted, "w:moveFrom") || xml_is(theirs->deleted, "w:moveFrom"));
    bool is_moved[] = {xml_is(ours->deleted, "w:moveFrom"), xml_is(theirs->deleted, "w:moveFrom")};
    for (int side = 0; side < 2; side++) {
        bool is_alone = is_moved[side] && !is_moved[!side];
        weaver->edits_moved |= is_alone && is_twice;
        /* New words at the edge of a moved phrase stay where they are, but a moved paragraph has no place for them. */
        weaver->edits_moved |= is_alone && weaver->has_added[!side] && (weaver->is_moved[side] || weaver->opens);
        weaver->is_moved[side] = is_alone && ours->kind != BIT_MARK;
    }
    weaver->has_added[0] = weaver->has_added[1] = false;
    weaver->opens = ours->kind == BIT_MARK;
    if (ours->deleted && theirs->deleted)
        weaver->by_both |= is_twice;
    else if (ours->deleted || theirs->deleted)
        *(ours->deleted ? &weaver->by_ours : &weaver->by_theirs) = true;
    else
        end_cluster(weaver);
    return (Fate){ours->inserted, ours->deleted ? ours->deleted : theirs->deleted,
                  ours->deleted ? theirs->deleted : NULL};
}

static int compare_within(Comparison *job, const Bit *ours, const Bit *theirs) {
    NodeList our_boxes = {0}, their_boxes = {0};
    XmlNode *our_note, *their_note;
    Part *our_part, *their_part;
    if (xml_is_any(ours->node, "w:footnoteReference w:endnoteReference")) {
        TRY(side_note(&our_note, &our_part, &job->ours, ours->node));
        TRY(side_note(&their_note, &their_part, &job->theirs, theirs->node));
        return our_note && their_note ? compare_story(job, our_note, our_part, their_note, their_part) : 0;
    }
    TRY(boxes_of(&our_boxes, job->ctx, ours->node));
    TRY(boxes_of(&their_boxes, job->ctx, theirs->node));
    /* A box has a twin for older readers, which only one side may have kept. */
    for (size_t index = 0; their_boxes.count && index < our_boxes.count; index++)
        TRY(compare_story(job, our_boxes.items[index], job->ours.part, their_boxes.items[index % their_boxes.count],
                          job->theirs.part));
    return 0;
}

static int weave_level(Weaver *weaver, Strand ours, Strand theirs);

static int weave_group(Weaver *weaver, const Bit *ours, const Bit *theirs, Fate fate) {
    for (const Bit *bit = ours; bit < ours + ours->inner; bit++)
        TRY(loom_write(&weaver->loom,
                       (Thread){bit,
                                bit->text,
                                {bit->inserted, bit->deleted ? bit->deleted : fate.deleted, fate.seconded},
                                false,
                                NULL}));
    TRY(weave_level(weaver, (Strand){.bit = ours + ours->inner, .end = ours + ours->inner_end},
                    (Strand){.bit = theirs + theirs->inner, .end = theirs + theirs->inner_end, .is_theirs = true}));
    if (ours->inner_end == ours->length)
        return 0;
    const Bit *close = ours + ours->inner_end;
    fate = (Fate){close->inserted, close->deleted ? close->deleted : theirs[theirs->length - 1].deleted, fate.seconded};
    return loom_write(&weaver->loom, (Thread){.bit = close, .fate = fate});
}

static int weave_common(Weaver *weaver, Strand *ours, Strand *theirs, size_t until) {
    while (ours->offset < until) {
        TRY(flush(weaver, ours, theirs));
        NEED(ours->bit < ours->end && theirs->bit < theirs->end);
        const Bit *bit = ours->bit, *other = theirs->bit;
        size_t size = MIN(MIN(width_of(bit) - ours->within, width_of(other) - theirs->within), until - ours->offset);
        Thread thread = {bit, {0}, common_fate(weaver, bit, other), false, other};
        if (bit->kind == BIT_TEXT)
            thread.text = (Slice){bit->text.data + ours->within, size};
        if (bit->kind == BIT_OBJECT && bit->content != other->content)
            TRY(compare_within(weaver->job, bit, other));
        if (bit->kind == BIT_OBJECT && !bit->node->first)
            thread.text = slice_of("*"); /* A symbol or a note's mark shows its format as a letter does. */
        TRY(bit->kind == BIT_OPEN ? weave_group(weaver, bit, other, thread.fate) : loom_write(&weaver->loom, thread));
        advance(ours, size);
        advance(theirs, size);
    }
    return 0;
}

static int weave_level(Weaver *weaver, Strand ours, Strand theirs) {
    CommonList commons = {0};
    TRY(line_up(&commons, weaver, ours, theirs));
    EACH (common, &commons) {
        TRY(weave_gap(weaver, &ours, &theirs, common));
        TRY(weave_common(weaver, &ours, &theirs, common->old_end));
    }
    return flush(weaver, &ours, &theirs);
}

/* The marks that end the two texts are one mark, unless only one of them ends a section. */
static int weave_last_marks(Weaver *weaver, const Bit *ours, const Bit *theirs) {
    Comparison *job = weaver->job;
    if (!xml_at(ours->node, "w:pPr/w:sectPr") == !xml_at(theirs->node, "w:pPr/w:sectPr"))
        return loom_write(&weaver->loom, (Thread){ours, {0}, common_fate(weaver, ours, theirs), false, theirs});
    TRY(write_alone(weaver, ours, ours->text, false, job->deletion));
    return write_alone(weaver, theirs, theirs->text, true, job->insertion);
}

/* Whether a reviewer has deleted all of some paragraphs. */
static bool is_all_gone(const BitList *bits) {
    EACH (bit, bits)
        if (bit->kind != BIT_MARKER && !bit->deleted)
            return false;
    return true;
}

int weave(Comparison *job, const NodeList *ours, const NodeList *theirs) {
    SCRATCH(scratch, job->ctx);
    Weaver weaver = {.job = job, .scratch = &scratch, .opens = true};
    BitList old = {0}, wanted = {0};
    EACH (paragraph, ours)
        TRY(bits_read(&old, &scratch, &job->ours, *paragraph));
    EACH (paragraph, theirs)
        TRY(bits_read(&wanted, &scratch, &job->theirs, *paragraph));
    NEED(old.count && wanted.count);
    const Bit *our_mark = &old.items[old.count - 1], *their_mark = &wanted.items[wanted.count - 1];
    const char *texts[] = {line_text(&scratch, ours->items[0]), line_text(&scratch, theirs->items[0])};
    TRY(loom_open(&weaver.loom, job, ours));
    TRY(weave_level(&weaver, (Strand){.bit = old.items, .end = our_mark},
                    (Strand){.bit = wanted.items, .end = their_mark, .is_theirs = true}));
    TRY(weave_last_marks(&weaver, our_mark, their_mark));
    loom_close(&weaver.loom);
    end_cluster(&weaver);
    if (weaver.edits_moved && !(is_all_gone(&old) && is_all_gone(&wanted)))
        return FAIL(
            job->ctx, QUIRE_REFUSED,
            "Reject the move in its copy, with reject_changes and its ids. Then combine, and move the text again.",
            "one reviewer moved text that the other changed, and the change would stay behind: \"%s\"",
            text_brief(job->ctx, *texts[0] ? texts[0] : texts[1], 80));
    if (weaver.collides)
        TRY(comparison_note(job, &job->collisions, ours->items[0]));
    return weaver.is_untracked ? comparison_note(job, &job->untracked, ours->items[0]) : 0;
}

int weave_whole(Comparison *job, XmlNode *paragraph, XmlNode *change) {
    SCRATCH(scratch, job->ctx);
    Weaver weaver = {.job = job, .scratch = &scratch};
    BitList bits = {0};
    TRY(bits_read(&bits, &scratch, NULL, paragraph));
    TRY(loom_open(&weaver.loom, job, &(NodeList){&paragraph, 1, 1}));
    for (const Bit *bit = bits.items; bit < bits.items + bits.count; bit += bit->length)
        TRY(write_alone(&weaver, bit, bit->text, false, change));
    loom_close(&weaver.loom);
    return weaver.is_untracked ? comparison_note(job, &job->untracked, paragraph) : 0;
}
