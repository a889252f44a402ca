/* The page as one file, which is how a chat client needs it. Its modules are joined in the order that index.html lists
 * them, less their imports. So an import takes one line, and no two modules have a name in common. */
#include "base/resource.h"
#include "preview/preview.h"

static Slice file_named(Context *ctx, Slice tag, const char *attribute) {
    const char *name = strstr(slice_copy(ctx, tag), attribute) + strlen(attribute);
    return resource_get(text_format(ctx, "preview/page/%.*s", (int)strcspn(name, "\""), name));
}

static void add_module(Buffer *out, Slice rest) {
    for (Slice line; slice_split(&line, &rest, '\n');) {
        if (slice_starts(line, "import ") || slice_is(line, "export {};"))
            continue;
        buffer_append(out, slice_from(line, slice_starts(line, "export ") ? strlen("export ") : 0));
        buffer_put(out, '\n');
    }
}

const char *preview_page(Context *ctx, const char *nonce) {
    BUFFER(page, ctx);
    BUFFER(script, ctx);
    const char *mark = nonce ? text_format(ctx, " nonce=\"%s\"", nonce) : "";
    for (Slice rest = resource_get("preview/page/index.html"), line; slice_split(&line, &rest, '\n');) {
        if (slice_starts(line, "<link rel=\"stylesheet\""))
            buffer_format(&page, "<style%s>\n%s</style>\n", mark, file_named(ctx, line, "href=\"").data);
        else if (slice_starts(line, "<script "))
            add_module(&script, file_named(ctx, line, "src=\""));
        else if (slice_is(line, "</body>"))
            buffer_format(&page, "<script type=\"module\"%s>\n%s</script>\n</body>\n", mark, buffer_text(&script));
        else
            buffer_format(&page, "%.*s\n", SLICE_ARGS(line));
    }
    return buffer_keep(&page, ctx);
}
