/* The selection. A page asks about its own in the way that work_info does, so both see the same thing. */
#include "preview/internal.h"

static void forget(Preview *preview) {
    pointed_withdraw(&preview->pointed);
    context_release(&preview->memory);
    preview->mark = NULL;
}

/* Several pages may be open, and each names itself. The latest to select has the selection. */
static bool is_owner(const Question *question) {
    return question->preview->mark &&
           text_equal(question->preview->marked_by, json_string(question->arguments, "page_id", ""));
}

int answer_unselect(Question *question) {
    pthread_mutex_lock(&question->preview->lock);
    if (is_owner(question))
        forget(question->preview);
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
    forget(preview);
    if (!status)
        status = pointed_publish(&preview->pointed, ctx, &preview->composition->workspace, question->path, mark);
    if (!status) {
        preview->mark = json_copy(&preview->memory, mark);
        preview->marked_path = text_copy(&preview->memory, question->path);
        preview->marked_by = text_copy(&preview->memory, json_string(question->arguments, "page_id", ""));
    }
    pthread_mutex_unlock(&preview->lock);
    return status;
}

int answer_selection(Question *question) {
    Context *ctx = question->ctx;
    Preview *preview = question->preview;
    pthread_mutex_lock(&preview->lock);
    Json *mark =
        is_owner(question) && text_equal(preview->marked_path, question->path) ? json_copy(ctx, preview->mark) : NULL;
    pthread_mutex_unlock(&preview->lock);
    if (!mark || !question->edition->is_editable)
        return FAIL(ctx, QUIRE_NOT_FOUND, "Select it again.", "the selection has been replaced");
    return scene_find_mark(question->answer, ctx, &question->edition->scene, mark);
}
