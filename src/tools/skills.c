/* Agent Skills: quire's own, which are embedded, and those in the workspace's .agents/skills or the host's folders. */
#include "base/file.h"
#include "base/resource.h"
#include "base/unicode.h"
#include "tools/tool.h"

#include <stdlib.h>

enum { MOST_FILES = 200, LARGEST_FILE = 256 << 10, LONGEST_DESCRIPTION = 1024 };

typedef struct Gathering {
    Context *ctx;
    Json *skills;
    int folder;
    const char *name; /* When the folder is one skill, and not a folder of them. */
    size_t files;
} Gathering;

/* A plain, quoted or folded scalar of the YAML front matter. */
static const char *front_matter(Context *ctx, Slice text, const char *key) {
    BUFFER(value, ctx);
    Slice line;
    bool is_inside = false;
    text = slice_from(text, slice_starts(text, "\xEF\xBB\xBF") ? 3 : 0);
    if (!slice_split(&line, &text, '\n') || !slice_starts(line, "---"))
        return "";
    while (slice_split(&line, &text, '\n') && !slice_starts(line, "---")) {
        bool starts = slice_starts(line, key);
        is_inside = starts || (is_inside && line.size && is_space(line.data[0]));
        line = slice_trim(slice_from(line, starts ? strlen(key) : 0));
        if (is_inside && line.size && !(starts && strchr(">|", line.data[0])))
            buffer_format(&value, "%s%.*s", value.size ? " " : "", SLICE_ARGS(line));
    }
    bool quoted = value.size > 1 && strchr("\"'", value.data[0]) && value.data[value.size - 1] == value.data[0];
    return text_brief(ctx, slice_copy(ctx, quoted ? (Slice){value.data + 1, value.size - 2} : buffer_slice(&value)),
                      LONGEST_DESCRIPTION);
}

static void add_file(Gathering *job, const char *path, Slice content) {
    Context *ctx = job->ctx;
    const char *name = job->name ? job->name : slice_copy(ctx, (Slice){path, strcspn(path, "/")}),
               *inside = job->name ? path : path + strlen(name) + 1;
    Json *skill = json_get(job->skills, name);
    if (!skill) {
        skill = json_add_object(ctx, job->skills, name);
        json_add_string(ctx, skill, "name", name);
        json_add_object(ctx, skill, "files");
    }
    if (json_get(json_get(skill, "files"), inside))
        return;
    json_add_string(ctx, json_get(skill, "files"), text_copy(ctx, inside), slice_copy(ctx, content));
    if (text_equal(inside, "SKILL.md"))
        json_add_string(ctx, skill, "description", front_matter(ctx, content, "description:"));
}

static int visit(void *payload, const char *path, const struct stat *status) {
    Gathering *job = payload;
    if (!S_ISREG(status->st_mode) || status->st_size > LARGEST_FILE || (!job->name && !strchr(path, '/')))
        return 0;
    AUTO_CLOSE int file = file_open_below(job->folder, path, O_RDONLY);
    BUFFER(content, job->ctx);
    if (file >= 0 && !file_read_all(&content, job->ctx, file) && utf8_is_valid(buffer_slice(&content)))
        add_file(job, path, buffer_slice(&content));
    return ++job->files < MOST_FILES ? 0 : STOP;
}

static void add_folder(Context *ctx, Json *skills, int folder, const char *name) {
    if (folder < 0)
        return;
    folder_walk(folder, visit, &(Gathering){ctx, skills, folder, name, 0});
    close(folder);
}

/* quire's own come first, so a workspace cannot put other words under their names. */
Json *skills_load(Context *ctx, const quire_composition *composition) {
    Json *skills = json_new_object(ctx);
    TextList names = resource_names(ctx, "skills/");
    EACH (name, &names)
        add_file(&(Gathering){.ctx = ctx, .skills = skills}, *name + strlen("skills/"), resource_get(*name));
    const Json *folders = json_get(json_get(composition->settings, "skills"), "folders");
    EACH_JSON (folder, folders)
        add_folder(ctx, skills, open(folder->valuestring, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                   text_after_last(folder->valuestring, '/'));
    if (!folders)
        add_folder(ctx, skills,
                   file_open_below(composition->workspace.folder, ".agents/skills", O_RDONLY | O_DIRECTORY), NULL);
    Json *list = json_new_array(ctx);
    for (Json *skill; (skill = json_first(skills));) {
        json_remove(skills, skill);
        json_add(*json_string(skill, "description", "") ? list : NULL, NULL, skill);
    }
    return list;
}

int quire_composition_skills(char **json, quire_composition *composition) {
    Call call;
    Context ctx;
    context_begin(&ctx, &call, &composition->limits, NULL);
    Json *skills = skills_load(&ctx, composition);
    redact_value(&ctx, composition, skills);
    const char *printed = json_print(&ctx, skills);
    *json = call.exhausted ? NULL : strdup(printed);
    context_release(&ctx);
    return *json ? 0 : QUIRE_LIMIT_EXCEEDED;
}
