#include "review/review.h"
#include "tools/tool.h"

#include <stdlib.h>

enum { THUMBNAIL = 160, MOST_PAGES_LOOKED_AT = 300, MOST_WARNED = 5 };

/* The margins are left out, since a blank page still has its header and its number. */
static int find_blank_pages(Check *check, ToolCall *call, const Input *input) {
    SCRATCH(job, call->ctx);
    Pdf pdf;
    TRY(pdf_open(&pdf, &job, call->engine, input, "pdf"));
    size_t count = MIN(pdf.pages, (size_t)MOST_PAGES_LOOKED_AT);
    Raster *pages = NEW_ARRAY(&job, Raster, count);
    NEED(pages);
    TRY(pdf_draw(pages, &job, &pdf, 1, count, (PageSize){0, THUMBNAIL}));
    for (size_t index = 0; index < count && pdf.pages > 1; index++)
        if (!raster_content(&pages[index], (Frame){0, pages[index].height * 8 / 100, pages[index].width,
                                                   pages[index].height * 84 / 100})
                 .width)
            check_report(check, SEVERITY_WARNING, "blank_page", text_format(&job, "page %zu", index + 1),
                         "Remove the empty paragraphs, or the page or section break, before it.", "the page is blank");
    return 0;
}

int office_check(ToolCall *call) {
    Context *ctx = call->ctx;
    Input input;
    TRY(tool_open(&input, call, json_string(call->arguments, "path", "")));
    TRY(tool_modernise(&input, call, true));
    Check check = {.ctx = ctx, .package = input.kind.package};
    TRY(review_package(&check, input.kind.family));
    TRY(check_data_links(&check, call, input.kind.family));
    TRY(privacy_check(&check));
    if (input.kind.family == FAMILY_DOCUMENT && json_boolean(call->arguments, "visual", call->sandbox->present)) {
        int status = find_blank_pages(&check, call, &input);
        if (status == QUIRE_CANCELLED || (status == QUIRE_SANDBOX_UNAVAILABLE && json_get(call->arguments, "visual")))
            return status;
        if (status)
            context_warn(ctx, "not_rendered", "What only a render shows was not checked: %s", ctx->call->error.message);
    }
    check_finish(&check, call->result);
    return 0;
}

static size_t count_like(const Check *check, const Json *finding, bool in_place) {
    size_t count = 0;
    EACH_JSON (other, check->findings)
        count += text_equal(json_string(other, "code", NULL), json_string(finding, "code", NULL)) &&
                 text_equal(json_string(other, "message", NULL), json_string(finding, "message", NULL)) &&
                 (!in_place || text_equal(json_string(other, "where", NULL), json_string(finding, "where", NULL)));
    return count;
}

static double first_figure(const Json *finding) {
    const char *message = json_string(finding, "message", "");
    return strtod(message + strcspn(message, "0123456789"), NULL);
}

/* A shape that was further off the slide before is no news. */
static bool has_only_lessened(const Check *before, const Json *finding) {
    EACH_JSON (old, text_equal(json_string(finding, "code", NULL), "off_slide") ? before->findings : NULL)
        if (text_equal(json_string(old, "code", NULL), "off_slide") && first_figure(old) >= first_figure(finding) &&
            text_equal(json_string(old, "where", NULL), json_string(finding, "where", NULL)))
            return true;
    return false;
}

/* An old fault may have moved, so one at a new place is new only if there are now more of its kind. */
static bool is_new(const Check *before, const Check *after, const Json *finding) {
    return !count_like(before, finding, true) && count_like(after, finding, false) > count_like(before, finding, false);
}

/* The original is looked at only if there is something to hold against it, and then only in the parts that changed. */
int warn_of_new_findings(Change *change, Family family) {
    Context *ctx = change->call->ctx;
    Check after = {.ctx = ctx, .package = change->edit.package, .touched_only = true},
          before = {.ctx = ctx, .touched_only = true, .like = change->edit.package};
    int status = review_package(&after, family);
    if (!status && after.findings && change->source >= 0 && !package_open(&before.package, ctx, change->source))
        status = review_package(&before, family);
    size_t warned = 0;
    EACH_JSON (finding, status ? NULL : after.findings) {
        /* Old text that is cut off is its author's choice. */
        bool is_slight = text_equal(json_string(finding, "severity", NULL), "note") &&
                         !text_equal(json_string(finding, "code", NULL), "text_cut_off");
        if (is_slight || !is_new(&before, &after, finding) || has_only_lessened(&before, finding))
            continue;
        if (++warned > MOST_WARNED) {
            context_warn(ctx, "more_findings", "There are more: office_check lists them.");
            break;
        }
        const char *message = json_string(finding, "message", "");
        context_warn(ctx, json_string(finding, "code", ""), "%s: %s%s %s", json_string(finding, "where", ""), message,
                     text_ends(message, ".") ? "" : ".", json_string(finding, "hint", ""));
    }
    return context_check(ctx);
}

int refuse_new_errors(Package *package, const Json *known, Json **found) {
    Check before = {.findings = (Json *)known}, check = {.ctx = package->ctx, .package = package};
    TRY(review_structure(&check));
    if (found)
        *found = check.findings;
    EACH_JSON (finding, found ? NULL : check.findings)
        if (text_equal(json_string(finding, "severity", NULL), "error") && is_new(&before, &check, finding))
            return FAIL(check.ctx, QUIRE_REFUSED, "Correct the XML; office_parse with part shows what is there.",
                        "that would break %s: %s", json_string(finding, "where", ""),
                        json_string(finding, "message", ""));
    return 0;
}
