/* quire login and quire approve: what only the user may do for the connectors. */
#include "cli/people.h"
#include "tools/cloud.h"

#include <stdio.h>

static int fail_usage(Program *program, const char *usage) {
    context_fail(program->ctx, QUIRE_INVALID_ARGUMENT, text_format(program->ctx, "Usage: quire %s", usage),
                 "the command line is wrong");
    return program_report(program, EXIT_USAGE);
}

/* Takes at most one word and at most one of the `flags`. */
static bool take_words(const char **word, const char **flag, const char *flags, int count, char **words) {
    for (int index = 0; index < count; index++) {
        const char **place = text_in(words[index], flags) ? flag : words[index][0] == '-' ? NULL : word;
        if (!place || *place)
            return false;
        *place = words[index];
    }
    return true;
}

static void tell(Context *ctx, const char *text) {
    print_text(ctx, PLAIN, "%s\n", text);
    fflush(stdout);
}

int command_login(Program *program, int count, char **words) {
    const char *provider = NULL, *flag = NULL;
    if (!take_words(&provider, &flag, "--forget --device-code", count, words))
        return fail_usage(program, "login [microsoft | google] [--device-code | --forget]");
    bool forget = text_equal(flag, "--forget");
    if (program_compose(program))
        return program_report(program, EXIT_USAGE);
    Cloud cloud = cloud_begin(program->ctx, program->composition);
    if (forget ? connectors_logout(&cloud, provider) : connectors_login(&cloud, provider, flag != NULL, tell))
        return program_report(program, EXIT_TOOL_FAILED);
    tell(program->ctx, forget ? "The stored sign-in is deleted." : "Signed in.");
    return 0;
}

/* Values are shown whole and as JSON, so that no text can pass for another line of the draft. */
static int show_draft(Cloud *cloud, const char *id) {
    Context *ctx = cloud->ctx;
    Json *draft;
    TRY(draft_read(&draft, cloud, id));
    print_text(ctx, BOLD, "%s  %s  %s  %s  %s\n", id, json_string(draft, "created", ""),
               json_string(draft, "provider", ""), json_string(draft, "tool", ""), json_string(draft, "workspace", ""));
    EACH_JSON (member, json_get(draft, "arguments"))
        print_text(ctx, PLAIN, "  %-12s %s\n", member->string, json_print(ctx, member));
    return 0;
}

static int show_all(Cloud *cloud) {
    TextList ids = drafts_list(cloud);
    if (!ids.count)
        tell(cloud->ctx, "No draft is waiting.");
    EACH (id, &ids)
        TRY(show_draft(cloud, *id));
    return 0;
}

static int confirm_and_run(Cloud *cloud, const char *id, bool is_confirmed) {
    char answer[16] = "";
    TRY(show_draft(cloud, id));
    if (!is_confirmed) {
        tell(cloud->ctx, "Carry this out? [y/N]");
        if (!fgets(answer, sizeof answer, stdin) ||
            !text_in(slice_copy(cloud->ctx, slice_trim(slice_of(answer))), "y Y yes"))
            return FAIL(cloud->ctx, QUIRE_REFUSED, "It still waits. --reject deletes it.",
                        "the draft was not approved");
    }
    TRY(draft_approve(cloud, id));
    print_text(cloud->ctx, GREEN, "Done: %s\n", json_print(cloud->ctx, cloud->result));
    return 0;
}

int command_approve(Program *program, int count, char **words) {
    const char *id = NULL, *flag = NULL;
    if (!take_words(&id, &flag, "--yes --reject", count, words) || (flag && !id))
        return fail_usage(program, "approve [ID [--yes | --reject]]");
    if (program_compose(program))
        return program_report(program, EXIT_USAGE);
    Cloud cloud = cloud_begin(program->ctx, program->composition);
    int status = !id                            ? show_all(&cloud)
                 : text_equal(flag, "--reject") ? draft_reject(&cloud, id)
                                                : confirm_and_run(&cloud, id, flag != NULL);
    return status ? program_report(program, EXIT_TOOL_FAILED) : 0;
}
