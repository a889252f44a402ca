/* From a question to its answer: the path held to what is shown, the edition taken, and the reply redacted. */
#include "base/file.h"
#include "preview/internal.h"

static void preview_free(void *object) {
    Preview *preview = object;
    for (size_t index = 0; index < MOST_HELD; index++)
        held_forget(&preview->held[index]);
    editions_drop(preview, NULL);
}

int preview_new(Preview **out, Context *ctx, quire_composition *composition, const Watched *watched) {
    Preview *preview = *out = NEW(ctx, Preview);
    NEED(preview);
    *preview = (Preview){.composition = composition, .watched = watched, .lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t index = 0; index < MOST_HELD; index++)
        context_begin(&preview->held[index].memory, &preview->call, &composition->limits, NULL);
    return context_defer(ctx, preview_free, preview);
}

/* Links have been followed, so one that leads out of what was named is refused too. */
static int resolve(Question *question) {
    Context *ctx = question->ctx;
    const Watched *watched = question->preview->watched;
    const char *given = json_string(question->arguments, "path", "");
    TRY(workspace_resolve(&question->path, ctx, &question->preview->composition->workspace, given));
    if (!watched || (!watched->is_folder && text_equal(question->path, watched->path)))
        return 0;
    if (watched->is_folder && (!*watched->path || path_is_within(question->path, watched->path)) &&
        name_is_shown(ctx, question->path + strlen(watched->path)))
        return 0;
    return FAIL(ctx, QUIRE_OUTSIDE_WORKSPACE, "Name it to quire watch.", "%s is not among the files that are watched",
                text_brief(ctx, given, 200));
}

static int answer_open(Question *question) {
    static const char *const kinds[] = {
        [FAMILY_NONE] = "document", [FAMILY_WORKBOOK] = "workbook", [FAMILY_DOCUMENT] = "document",
        [FAMILY_DECK] = "deck",     [FAMILY_PDF] = "document",      [FAMILY_PICTURE] = "document"};
    Context *ctx = question->ctx;
    const Edition *edition = question->edition;
    json_add_string(ctx, question->answer, "path", question->path);
    json_add_string(ctx, question->answer, "sha256", edition->digest.hex);
    json_add_string(ctx, question->answer, "kind", kinds[edition->input.kind.family]);
    json_add_boolean(ctx, question->answer, "is_editable", edition->is_editable);
    if (edition->input.kind.family == FAMILY_WORKBOOK)
        return scene_list_sheets(json_add_array(ctx, question->answer, "sheets"), ctx, &edition->scene);
    return answer_pages(question);
}

static int need_cells(const Question *question) {
    return question->edition->scene.book
               ? 0
               : FAIL(question->ctx, QUIRE_INVALID_ARGUMENT, "Name a workbook.", "%s has no cells", question->path);
}

static int answer_sheet(Question *question) {
    TRY(need_cells(question));
    return scene_describe_sheet(question->answer, question->ctx, &question->edition->scene,
                                json_string(question->arguments, "sheet", ""));
}

static int answer_cells(Question *question) {
    Range range;
    TRY(need_cells(question));
    TRY(range_argument(&range, question->ctx, json_string(question->arguments, "range", "")));
    return scene_list_cells(question->answer, question->ctx, &question->edition->scene,
                            json_string(question->arguments, "sheet", ""), range);
}

static int answer_in_edition(Question *question, int (*answer)(Question *question)) {
    Edition *edition;
    TRY(edition_take(&edition, question->ctx, question->preview, question->path,
                     json_string(question->arguments, "sha256", NULL)));
    Context scratch = {.call = &edition->call};
    Question inner = {&scratch,       question->preview, question->arguments,
                      question->path, edition,           json_new_object(&scratch)};
    int status = answer(&inner);
    if (!status)
        status = context_check(&scratch);
    question->answer = json_copy(question->ctx, inner.answer);
    question->ctx->call->error = edition->call.error;
    context_release(&scratch);
    edition_give_back(edition, question->preview,
                      status == QUIRE_LIMIT_EXCEEDED || status == QUIRE_CORRUPT || status == QUIRE_CANCELLED ||
                          status == QUIRE_IO);
    return status;
}

static int dispatch(Question *question) {
    typedef enum Need { NEEDS_NOTHING, NEEDS_PATH, NEEDS_EDITION } Need;
    static const struct {
        const char *name;
        int (*answer)(Question *question);
        Need need;
    } asks[] = {{"files", answer_files, NEEDS_NOTHING},     {"unselect", answer_unselect, NEEDS_NOTHING},
                {"stamp", answer_stamp, NEEDS_PATH},        {"history", answer_history, NEEDS_PATH},
                {"restore", answer_restore, NEEDS_PATH},    {"findings", answer_findings, NEEDS_PATH},
                {"changes", answer_changes, NEEDS_PATH},    {"open", answer_open, NEEDS_EDITION},
                {"picture", answer_picture, NEEDS_EDITION}, {"places", answer_places, NEEDS_EDITION},
                {"sheet", answer_sheet, NEEDS_EDITION},     {"cells", answer_cells, NEEDS_EDITION},
                {"select", answer_select, NEEDS_EDITION},   {"selection", answer_selection, NEEDS_EDITION}};
    const char *name = json_string(question->arguments, "ask", "");
    for (size_t index = 0; index < COUNT(asks); index++) {
        if (!text_equal(asks[index].name, name))
            continue;
        if (asks[index].need != NEEDS_NOTHING)
            TRY(resolve(question));
        return asks[index].need == NEEDS_EDITION ? answer_in_edition(question, asks[index].answer)
                                                 : asks[index].answer(question);
    }
    return FAIL(question->ctx, QUIRE_INVALID_ARGUMENT, "This is for the preview's page. Call office_render instead.",
                "there is no question \"%s\"", text_brief(question->ctx, name, 80));
}

Json *preview_ask(Context *ctx, Preview *preview, const Json *question, const quire_call_options *options) {
    Call call;
    Context own;
    context_begin(&own, &call, ctx->call->limits, options);
    Question asked = {.ctx = &own, .preview = preview, .arguments = question, .answer = json_new_object(&own)};
    int status = dispatch(&asked);
    if (!status)
        status = context_check(&own);
    Json *answer = status ? json_new_object(ctx) : json_copy(ctx, asked.answer);
    if (status) {
        Json *error = json_add_object(ctx, answer, "error");
        json_add_string(ctx, error, "code", quire_status_name(status));
        json_add_string(ctx, error, "message", text_copy(ctx, call.error.message));
        json_add_string(ctx, error, "hint", text_copy(ctx, call.error.hint));
    }
    context_release(&own);
    /* What a chat's page is told passes through the client, as a tool's result does. */
    EACH_JSON (member, preview->watched ? NULL : answer)
        if (!text_in(member->string, "image sha256 stamp"))
            redact_value(ctx, preview->composition, member);
    return answer;
}
