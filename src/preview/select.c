/* The selection. A page asks about its own in the way that work_info does, so both see the same thing. */
#include "preview/internal.h"

void held_forget(Held *held) {
    pointed_withdraw(&held->pointed);
    context_release(&held->memory);
    held->number = 0;
}

/* Several pages may be open. Each names itself, and keeps the selection that it shows. The preview is locked. */
static Held *find_own(const Question *question) {
    for (Held *held = question->preview->held; held < question->preview->held + MOST_HELD; held++)
        if (held->number && text_equal(held->page_id, json_string(question->arguments, "page_id", "")))
            return held;
    return NULL;
}

static Held *find_oldest(Preview *preview) {
    Held *oldest = preview->held;
    for (Held *held = preview->held; held < preview->held + MOST_HELD; held++)
        if (held->number < oldest->number)
            oldest = held;
    return oldest;
}

int answer_unselect(Question *question) {
    pthread_mutex_lock(&question->preview->lock);
    Held *held = find_own(question);
    if (held)
        held_forget(held);
    pthread_mutex_unlock(&question->preview->lock);
    return 0;
}

static int make_mark(Json *mark, const Question *question) {
    Context *ctx = question->ctx;
    Edition *edition = question->edition;
    if (!edition->is_editable)
        return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT, "Convert it to xlsx, docx or pptx first.",
                    "office_edit does not change %s, so nothing in it can be handed to an agent", question->path);
    TRY(scene_mark(mark, ctx, &edition->scene, question->arguments));
    return scene_find_mark(question->answer, ctx, &edition->scene, mark);
}

/* The old selection goes even if the new one fails: the person no longer means it. */
int answer_select(Question *question) {
    Context *ctx = question->ctx;
    Preview *preview = question->preview;
    Json *mark = json_new_object(ctx);
    int status = make_mark(mark, question);
    pthread_mutex_lock(&preview->lock);
    Held *held = find_own(question);
    if (held)
        held_forget(held);
    held = find_oldest(preview);
    if (!status)
        held_forget(held);
    if (!status)
        status = pointed_publish(&held->pointed, ctx, &preview->composition->workspace, question->path, mark);
    if (!status) {
        held->number = ++preview->selections;
        held->mark = json_copy(&held->memory, mark);
        held->path = text_copy(&held->memory, question->path);
        held->page_id = text_copy(&held->memory, json_string(question->arguments, "page_id", ""));
    }
    pthread_mutex_unlock(&preview->lock);
    return status;
}

int answer_selection(Question *question) {
    Context *ctx = question->ctx;
    Preview *preview = question->preview;
    pthread_mutex_lock(&preview->lock);
    const Held *held = find_own(question);
    Json *mark = held && text_equal(held->path, question->path) ? json_copy(ctx, held->mark) : NULL;
    pthread_mutex_unlock(&preview->lock);
    if (!mark || !question->edition->is_editable)
        return FAIL(ctx, QUIRE_NOT_FOUND, "Select it again.", "the selection has been replaced");
    return scene_find_mark(question->answer, ctx, &question->edition->scene, mark);
}
