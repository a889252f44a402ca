/* With no root named, a person's paths mean what they do in the shell, wherever they lead: in arguments and in results.
 */
#include "base/file.h"
#include "cli/people.h"
#include "tools/tool.h"

#define PATH_ARGUMENTS "path before after out out_dir template markdown_path ops_path redline extract script csv"

/* Makes each path absolute, and moves `*root` up until it holds them all. */
static void widen_root(const char **root, Context *ctx, Json *arguments) {
    EACH_JSON (argument, arguments) {
        if (text_in(argument->string, "sheets for_each into") || !argument->string)
            widen_root(root, ctx, argument);
        if (!cJSON_IsString(argument) || !text_in(argument->string, PATH_ARGUMENTS))
            continue;
        argument->valuestring = (char *)workspace_absolute(ctx, argument->valuestring);
        while (!path_is_within(argument->valuestring, *root))
            *root = path_folder(ctx, *root);
    }
}

void shell_settle_root(Invocation *invocation) {
    Program *program = invocation->program;
    Context *ctx = program->ctx;
    if (program->root || program->workspace)
        return;
    const char *here = workspace_absolute(ctx, "."), *root = here;
    const Json *properties = json_get(invocation->schema, "properties");
    if (json_get(properties, "out_dir") && json_get(properties, "dpi") && !json_get(invocation->arguments, "out_dir"))
        json_add_string(ctx, invocation->arguments, "out_dir", "tmp/render");
    widen_root(&root, ctx, invocation->arguments);
    widen_root(&root, ctx, invocation->more_files);
    program->root = *root ? root : "/";
    invocation->is_widened = !text_equal(program->root, here);
}

static void respell(const Program *program, Json *path) {
    if (!path || !cJSON_IsString(path) || *path->valuestring == '/')
        return;
    Context *ctx = program->ctx;
    const char *here = text_format(ctx, "%s/", workspace_absolute(ctx, ".")),
               *whole = text_format(ctx, "%s/%s", program->root[1] ? program->root : "", path->valuestring);
    path->valuestring = (char *)whole + (text_starts(whole, here) ? strlen(here) : 0);
}

void shell_respell_paths(const Invocation *invocation, Json *result) {
    EACH_JSON (member, invocation->is_widened ? result : NULL) {
        if (text_in(member->string, "path out manifest redline"))
            respell(invocation->program, member);
        EACH_JSON (item, text_in(member->string, "images files created modified deleted") ? member : NULL) {
            respell(invocation->program, item);
            EACH_JSON (path, cJSON_IsArray(item) ? item : NULL)
                respell(invocation->program, path);
            respell(invocation->program, json_get(item, "path"));
        }
    }
}
