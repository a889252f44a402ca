/* What may be run, and with what environment. This guides a careless caller; the sandbox is the boundary. */
#include "base/resource.h"
#include "base/settings.h"
#include "base/suggest.h"
#include "sandbox/sandbox.h"

#define PROFILE_FLAG "-env:UserInstallation=file:///tmp/lo-profile"

static const char shells[] = "sh bash dash rbash ash zsh ksh mksh csh tcsh fish";
/* Programs whose work is to run the rest of their arguments. */
static const char launchers[] = "env nice nohup timeout stdbuf setsid xargs busybox time prlimit taskset ionice flock";

bool policy_is_soffice(const char *program) {
    return text_in(text_after_last(program, '/'), "soffice soffice.bin oosplash libreoffice loffice localc lowriter "
                                                  "loimpress lodraw lomath lobase loweb lofromtemplate");
}

static int check_shell(Context *ctx, const TextList *argv, size_t at) {
    bool has_script = false;
    for (size_t index = at + 1; index < argv->count && !has_script; index++) {
        const char *word = argv->items[index];
        if ((*word == '-' && word[1] != '-' && strpbrk(word, "cs")) || text_starts(word, "--command"))
            break;
        has_script =
            *word != '-' && *word != '+' && !text_ends(argv->items[index - 1], "o") && !text_starts(word, "/dev/");
    }
    if (has_script)
        return 0;
    return FAIL(
        ctx, QUIRE_REFUSED,
        "Give the program as file and each word in args, or use Python. The host can set allow_shell under [policy].",
        "%s with a command string is not allowed", argv->items[at]);
}

static int check_soffice(Context *ctx, const TextList *argv, size_t at) {
    for (size_t index = at + 1; index < argv->count; index++) {
        const char *word = argv->items[index];
        Slice bare = slice_of(word + strspn(word, "-"));
        bool is_flag = *word == '-';
        const char *reason =
            is_flag && slice_starts_caseless(bare, "accept") ? "opens a listener"
            : slice_starts_caseless(bare, "macro:") || slice_starts_caseless(bare, "vnd.sun.star.script:")
                ? "runs a macro"
            : is_flag && slice_starts_caseless(bare, "env:") && !text_equal(word, PROFILE_FLAG)
                ? "changes its profile or settings"
                : NULL;
        if (reason)
            return FAIL(ctx, QUIRE_REFUSED,
                        "Leave it out. office_convert, office_render and office_recalc cover the usual jobs.",
                        "the soffice argument %s %s, which is not allowed", text_brief(ctx, word, 80), reason);
    }
    return 0;
}

static int ensure_flag(TextList *argv, Context *ctx, size_t at, const char *flag) {
    for (size_t index = at + 1; index < argv->count; index++)
        if (text_equal(argv->items[index], flag))
            return 0;
    return LIST_INSERT(ctx, argv, at + 1, flag);
}

/* By its bare name, or in a system folder: ./python3 in the workspace is another program. */
bool policy_allows_program(const Sandbox *sandbox, const char *program) {
    const Json *allowed = json_get(sandbox->policy, "allowed_programs");
    const char *name = text_after_last(program, '/');
    Slice folder = slice_between(program, name);
    bool is_system = slice_is(folder, "/usr/bin/") || slice_is(folder, "/bin/") || slice_is(folder, "/usr/local/bin/");
    EACH_JSON (each, allowed)
        if (text_equal(each->valuestring, program) || (is_system && text_equal(each->valuestring, name)))
            return true;
    return !allowed;
}

int policy_guard_python(TextList *argv, Context *ctx, const Sandbox *sandbox) {
    const Json *rules = json_get(sandbox->policy, "python");
    const char *name = text_after_last(argv->items[0], '/');
    if (!json_first(rules) || !text_starts(name, "python") || name[strspn(name, "python.0123456789")])
        return 0;
    TRY(LIST_INSERT(ctx, argv, 1, "-c"));
    TRY(LIST_INSERT(ctx, argv, 2, resource_get("sandbox/python_guard.py").data));
    return LIST_INSERT(ctx, argv, 3, json_print(ctx, rules));
}

int policy_apply(TextList *argv, Context *ctx, const Sandbox *sandbox, bool is_own) {
    if (!argv->count || !*argv->items[0])
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name one, such as python3.", "no program is named");
    if (!is_own && !policy_allows_program(sandbox, argv->items[0])) {
        TextList allowed = json_strings(ctx, json_get(sandbox->policy, "allowed_programs"));
        return FAIL(ctx, QUIRE_REFUSED, suggest_hint(ctx, argv->items[0], "allowed programs", &allowed),
                    "the host does not allow running %s", argv->items[0]);
    }
    size_t reach = text_in(text_after_last(argv->items[0], '/'), launchers) ? argv->count : 1;
    for (size_t at = 0; at < reach; at++) {
        if (text_in(text_after_last(argv->items[at], '/'), shells))
            return is_own || json_boolean(sandbox->policy, "allow_shell", false) ? 0 : check_shell(ctx, argv, at);
        if (policy_is_soffice(argv->items[at])) {
            TRY(check_soffice(ctx, argv, at));
            TRY(ensure_flag(argv, ctx, at, PROFILE_FLAG));
            return ensure_flag(argv, ctx, at, "--headless");
        }
    }
    return 0;
}

static int set_variable(TextList *environment, Context *ctx, const char *pair) {
    EACH (other, environment) {
        if (!strncmp(*other, pair, strcspn(pair, "=") + 1)) {
            *other = pair;
            return 0;
        }
    }
    return LIST_ADD(ctx, environment, pair);
}

int policy_environment(TextList *out, Context *ctx, const Sandbox *sandbox, const Json *callers) {
    static const char *const usual[] = {USUAL_PATH,          "HOME=/tmp",
                                        "LANG=C.UTF-8",      "TZ=UTC",
                                        "MPLBACKEND=Agg",    "OPENBLAS_NUM_THREADS=1",
                                        "OMP_NUM_THREADS=1", "PYTHONDONTWRITEBYTECODE=1",
                                        "PYTHONUNBUFFERED=1"};
    *out = (TextList){0};
    for (size_t index = 0; index < COUNT(usual); index++)
        TRY(set_variable(out, ctx, usual[index]));
    EACH (pair, &sandbox->environment)
        TRY(set_variable(out, ctx, *pair));
    EACH_JSON (variable, callers) {
        if (!*variable->string || strchr(variable->string, '='))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Write env as {\"NAME\":\"value\"}.",
                        "a name in env is empty or has an =");
        if (is_token_name(variable->string))
            context_warn(ctx, "token_stripped",
                         "%s was left out of env: M365_* and GOOGLE_* names never enter the sandbox.",
                         variable->string);
        else
            TRY(set_variable(out, ctx, text_format(ctx, "%s=%s", variable->string, variable->valuestring)));
    }
    return LIST_ADD(ctx, out, NULL);
}
