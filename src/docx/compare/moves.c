/* Blocks that only one side has. A paragraph that went from one place and came at another has moved. */
#include "docx/compare/engine.h"

/* Fewer words than this are the same by chance, unless they moved with their neighbours. */
enum { MOVED_WORDS = 4, MOVED_SIZE = 20, MOST_WEIGHED = 250000 };

static Slice key_of(const Stray *stray) {
    return hash_key(&stray->outline->content);
}

static void join(Stray *gone, Stray *come) {
    gone->partner = come;
    come->partner = gone;
}

static bool is_free(const Stray *stray) {
    return stray->may_move && !stray->partner;
}

static int pair_equals(Comparison *job, Context *scratch) {
    Map gone = {0};
    EACH (stray, &job->gone)
        if (stray->may_move && slice_trim(stray->outline->words).size >= MOVED_SIZE && !map_find(&gone, key_of(stray)))
            TRY(map_store(scratch, &gone, key_of(stray), stray));
    EACH (stray, &job->come) {
        Stray *source = map_find(&gone, key_of(stray));
        if (stray->may_move && source && !source->partner)
            join(source, stray);
    }
    return 0;
}

typedef struct Candidate {
    Stray *stray;
    Print print;
} Candidate;

typedef LIST(Candidate) CandidateList;

static int list_candidates(CandidateList *out, Context *scratch, const StrayList *strays) {
    EACH (stray, strays) {
        Candidate candidate = {stray, {.hash = stray->outline->content}};
        if (is_free(stray))
            TRY(print_add_telling(&candidate.print, scratch, stray->outline->words));
        if (candidate.print.tokens.count >= MOVED_WORDS)
            TRY(LIST_ADD(scratch, out, candidate));
    }
    return 0;
}

static int pair_edited(Comparison *job, Context *scratch) {
    CandidateList gone = {0}, come = {0};
    if (!job->gone.count || !job->come.count || job->gone.count * job->come.count > MOST_WEIGHED)
        return 0;
    TRY(list_candidates(&gone, scratch, &job->gone));
    TRY(list_candidates(&come, scratch, &job->come));
    EACH (target, &come) {
        Stray *best = NULL;
        uint32_t highest = MOVED_LIKENESS;
        EACH (source, &gone) {
            size_t one = source->print.tokens.count, other = target->print.tokens.count;
            uint32_t score = source->stray->partner || 2 * MIN(one, other) < MAX(one, other)
                                 ? 0
                                 : print_likeness(&source->print, &target->print);
            best = score > highest ? source->stray : best;
            highest = MAX(highest, score);
        }
        if (best)
            join(best, target->stray);
    }
    return 0;
}

static XmlNode *next_block(const XmlNode *node) {
    XmlNode *next = xml_next(node, NULL);
    while (next && (text_ends(next->name, "Start") || text_ends(next->name, "End")))
        next = xml_next(next, NULL);
    return next;
}

/* Whether the stray after this one stands right after it. */
static bool is_followed(const Stray *stray, const StrayList *strays) {
    return stray >= strays->items && stray + 1 < strays->items + strays->count &&
           next_block(stray->node) == stray[1].node;
}

/* A short heading moves with the text under it. */
static void pair_neighbours(Comparison *job) {
    for (size_t index = 1; index < job->come.count; index++) {
        Stray *come = &job->come.items[index], *gone = come[-1].partner;
        if (gone && is_followed(come - 1, &job->come) && is_followed(gone, &job->gone) && is_free(come) &&
            is_free(gone + 1) && gone[1].outline->content == come->outline->content)
            join(gone + 1, come);
    }
    for (size_t index = job->come.count; index-- > 1;) {
        Stray *come = &job->come.items[index - 1], *gone = come[1].partner;
        if (gone && gone > job->gone.items && is_followed(come, &job->come) && is_followed(gone - 1, &job->gone) &&
            is_free(come) && is_free(gone - 1) && gone[-1].outline->content == come->outline->content)
            join(gone - 1, come);
    }
}

/* The new place gets the old words, so that what was changed in them shows there. */
static int arrive(Comparison *job, Stray *come, XmlNode *change) {
    XmlNode *holder = come->node, *copy = xml_append(holder, xml_copy(job->ctx, come->partner->node));
    NEED(copy);
    TRY(copy_make_distinct(job->editor, copy));
    TRY(weave(job, &(NodeList){&copy, 1, 1}, &(NodeList){&come->theirs, 1, 1}));
    return mark_whole(job, holder, change);
}

static int mark_moves(Comparison *job) {
    XmlNode *to = xml_copy_empty(job->ctx, job->insertion), *from = xml_copy_empty(job->ctx, job->deletion);
    xml_rename(to, "w:moveTo");
    xml_rename(from, "w:moveFrom");
    for (size_t index = 0; index < job->come.count; index++) {
        Stray *first = &job->come.items[index], *last = first;
        if (!first->partner)
            continue;
        for (; is_followed(last, &job->come) && last[1].partner == last->partner + 1 &&
               is_followed(last->partner, &job->gone);
             index++)
            last++;
        for (Stray *come = first; come <= last; come++) {
            TRY(arrive(job, come, to));
            TRY(mark_whole(job, come->partner->node, from));
        }
        const char *name = text_format(job->ctx, "move%" PRId64, editor_next_id(job->editor));
        track_move_range(job->editor, first->partner->node, last->partner->node, true, name);
        track_move_range(job->editor, first->node->first, last->node->last, false, name);
    }
    return 0;
}

int strays_settle(Comparison *job) {
    SCRATCH(scratch, job->ctx);
    XmlNode *copy;
    TRY(pair_equals(job, &scratch));
    TRY(pair_edited(job, &scratch));
    pair_neighbours(job);
    TRY(mark_moves(job));
    EACH (stray, &job->gone)
        if (!stray->partner)
            TRY(mark_whole(job, stray->node, job->deletion));
    EACH (stray, &job->come) {
        if (!stray->partner) {
            TRY(bring(&copy, job, stray->theirs));
            TRY(mark_whole(job, xml_append(stray->node, copy), job->insertion));
        }
        xml_unwrap(stray->node);
    }
    return 0;
}
