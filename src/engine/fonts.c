/* Which of a file's fonts the sandbox lacks. Text in a replacement breaks its lines elsewhere than Office would. */
#include "base/file.h"
#include "engine/engine.h"

enum { MOST_FONTS = 12, MOST_PARTS = 60 };

typedef struct Fonts {
    Context *ctx;
    TextList names;
    Map seen, used_styles;
} Fonts;

/* The first seven have twins with their widths, Calibri Light by an alias in sandbox/install.sh. The rest are bullets
 * and signs that LibreOffice draws itself. */
static int note_font(Fonts *fonts, const char *name) {
    static const char *const at_hand[] = {"Calibri",       "Cambria",   "Arial",  "Times New Roman", "Courier New",
                                          "Calibri Light", "Helvetica", "Symbol", "Wingdings",       "Cambria Math"};
    bool is_new = !text_is_empty(name) && *name != '+' && !map_get(&fonts->seen, name) &&
                  fonts->names.count < MOST_FONTS && !strpbrk(name, "\n:,\\");
    for (size_t index = 0; index < COUNT(at_hand); index++)
        is_new &= !text_equal_caseless(name, at_hand[index]);
    if (!is_new)
        return 0;
    name = text_copy(fonts->ctx, name);
    TRY(map_put(fonts->ctx, &fonts->seen, name, name));
    return LIST_ADD(fonts->ctx, &fonts->names, name);
}

static int note_fonts_below(Fonts *fonts, const XmlNode *root) {
    EACH_BELOW (node, root, NULL) {
        const XmlNode *style = xml_is(node, "w:rFonts") ? xml_ancestor(node, "w:style") : NULL;
        if (xml_is_any(node, "w:pStyle w:rStyle"))
            TRY(map_put(fonts->ctx, &fonts->used_styles, text_copy(fonts->ctx, xml_get(node, "w:val")), fonts));
        else if (xml_is(node, "w:rFonts") &&
                 (!style || xml_get(style, "w:default") || map_get(&fonts->used_styles, xml_get(style, "w:styleId"))))
            TRY(note_font(fonts, xml_get(node, "w:ascii")));
        else if (xml_is(node, "a:latin") || (xml_is(node, "x:name") && xml_is(node->parent, "x:font")))
            TRY(note_font(fonts, xml_get(node, xml_is(node, "a:latin") ? "typeface" : "val")));
    }
    return 0;
}

static int gather(Fonts *fonts, Package *package) {
    SCRATCH(scratch, fonts->ctx);
    XmlNode *root;
    size_t parts = 0;
    TRY(part_peek_xml(&root, &scratch, package->main));
    TRY(note_fonts_below(fonts, root));
    TRY(part_load_relationships(package->main));
    EACH (link, &package->main->relationships) {
        if (!text_in((*link)->kind, "styles theme slideMaster slide") || ++parts > MOST_PARTS)
            continue;
        context_reset(&scratch);
        TRY(part_peek_xml(&root, &scratch, (*link)->part));
        TRY(note_fonts_below(fonts, root));
    }
    return 0;
}

int pdf_report_fonts(const Pdf *pdf, Package *package) {
    Context *ctx = pdf->ctx;
    Fonts fonts = {.ctx = ctx};
    /* LibreOffice has drawn it, so a part that quire cannot read is no reason to fail. */
    if (gather(&fonts, package) || !fonts.names.count)
        return context_check(ctx);
    static const char script[] =
        "while IFS= read -r name; do fc-match -f '%{family}\\n' \":family=$name\"; done <input; true";
    TextList replaced = {0};
    BUFFER(names, ctx);
    BUFFER(matches, ctx);
    Run run;
    int input, output;
    EACH (name, &fonts.names)
        buffer_format(&names, "%s\n", *name);
    TRY(file_temporary_with(&input, ctx, buffer_slice(&names)));
    TRY(engine_filter(&output, &run, ctx, &pdf->engine, input, (const char *[]){"sh", "-c", script, NULL}));
    TRY(file_read_all(&matches, ctx, output));
    Slice rest = buffer_slice(&matches), line;
    for (size_t index = 0; index < fonts.names.count && slice_split(&line, &rest, '\n') && line.size; index++) {
        const char *name = fonts.names.items[index], *families = text_format(ctx, ",%.*s,", SLICE_ARGS(line));
        if (!strcasestr(families, text_format(ctx, ",%s,", name)))
            TRY(LIST_ADD(ctx, &replaced, name));
    }
    if (replaced.count)
        context_warn(ctx, "font_replaced",
                     "The sandbox lacks these fonts, so lines may break elsewhere than in Office: %s. The host can add "
                     "font_folders under [sandbox].",
                     text_join(ctx, &replaced, MOST_FONTS));
    return 0;
}
