#include "drawing/metrics.h"

#include "base/map.h"
#include "base/unicode.h"

#include <dlfcn.h>
#include <hb.h>
#include <unistd.h>

// clang-format off
#define HARFBUZZ(X) \
    X(blob_create_from_file) X(blob_destroy) X(face_create) X(face_destroy) X(font_create) \
    X(font_destroy) X(font_set_scale) X(buffer_create) X(buffer_destroy) \
    X(buffer_add_utf8) X(buffer_guess_segment_properties) X(buffer_get_glyph_infos) X(buffer_get_glyph_positions) \
    X(shape)
// clang-format on

enum { UNITS = 2048, STYLES = 4, LONGEST_SHAPED = 4096 };
enum { CARLITO, CALADEA, SANS, SERIF, MONO, NARROW, FAMILIES };

typedef struct Face {
    bool tried;
    hb_font_t *font;
    Map widths; /* To a double, in ems. */
} Face;

struct Metrics {
    Context *ctx;
    bool tried, loaded;
#define DECLARE(name) __typeof__(hb_##name) *name; // NOLINT(bugprone-macro-parentheses): a member's name
    HARFBUZZ(DECLARE)
#undef DECLARE
    Face faces[FAMILIES][STYLES];
};

/* By a word in the family's name; the first that matches. `width` allows for a family that has no twin. */
static const struct Likeness {
    const char *word;
    int family;
    double width;
} likenesses[] = {{"calibri", CARLITO, 1},   {"carlito", CARLITO, 1},
                  {"cambria", CALADEA, 1},   {"caladea", CALADEA, 1},
                  {"narrow", NARROW, 1},     {"condensed", NARROW, 1.05},
                  {"courier", MONO, 1},      {"mono", MONO, 1},
                  {"consolas", MONO, 0.92},  {"times", SERIF, 1},
                  {"garamond", SERIF, 1},    {"georgia", SERIF, 1.11},
                  {"palatino", SERIF, 1.1},  {"antiqua", SERIF, 1.1},
                  {"verdana", SANS, 1.15},   {"century", SANS, 1.1},
                  {"black", SANS, 1.18},     {"gill", CARLITO, 1.02},
                  {"corbel", CARLITO, 1.02}, {"sans", SANS, 1},
                  {"serif", SERIF, 1},       {"", SANS, 1}};

static void release(void *object) {
    Metrics *metrics = object;
    for (size_t index = 0; index < FAMILIES * STYLES; index++)
        if (metrics->faces[index / STYLES][index % STYLES].font)
            metrics->font_destroy(metrics->faces[index / STYLES][index % STYLES].font);
}

Metrics *metrics_new(Context *ctx) {
    Metrics *metrics = NEW(ctx, Metrics);
    if (!metrics || context_defer(ctx, release, metrics))
        return NULL;
    metrics->ctx = ctx;
    return metrics;
}

/* The library stays loaded, so that a server pays for it once. */
static bool load_library(Metrics *metrics) {
    if (metrics->tried)
        return metrics->loaded;
    void *library = dlopen("libharfbuzz.so.0", RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    metrics->tried = true;
    metrics->loaded = library;
#define FIND(name) metrics->loaded = metrics->loaded && (metrics->name = dlsym(library, "hb_" #name)) != NULL;
    HARFBUZZ(FIND)
#undef FIND
    if (library)
        dlclose(library);
    return metrics->loaded;
}

static hb_font_t *open_font(Metrics *metrics, int family, int style) {
    static const char *const families[] = {"Carlito",         "Caladea",        "LiberationSans",
                                           "LiberationSerif", "LiberationMono", "LiberationSansNarrow"};
    static const char *const styles[] = {"Regular", "Bold", "Italic", "BoldItalic"};
    /* Where Debian, Fedora, Arch and Alpine put them. */
    static const char *const folders[] = {"truetype/crosextra",
                                          "truetype/liberation",
                                          "truetype/liberation2",
                                          "google-carlito-fonts",
                                          "google-crosextra-caladea-fonts",
                                          "liberation-sans",
                                          "liberation-serif",
                                          "liberation-mono",
                                          "carlito",
                                          "caladea",
                                          "liberation",
                                          "TTF"};
    for (size_t index = 0; index < COUNT(folders) && load_library(metrics); index++) {
        const char *path =
            text_format(metrics->ctx, "/usr/share/fonts/%s/%s-%s.ttf", folders[index], families[family], styles[style]);
        if (access(path, R_OK))
            continue;
        hb_blob_t *blob = metrics->blob_create_from_file(path);
        hb_face_t *face = metrics->face_create(blob, 0);
        hb_font_t *font = metrics->font_create(face);
        metrics->font_set_scale(font, UNITS, UNITS);
        metrics->face_destroy(face);
        metrics->blob_destroy(blob);
        return font;
    }
    context_warn(metrics->ctx, "text_estimated",
                 "Whether text fits was estimated, since this host lacks HarfBuzz or the Carlito, Caladea and "
                 "Liberation fonts.");
    return NULL;
}

bool metrics_has_twin(const char *family) {
    static const char *const twins[] = {"Calibri", "Carlito",   "Cambria",         "Caladea",
                                        "Arial",   "Helvetica", "Times New Roman", "Courier New"};
    for (size_t index = 0; index < COUNT(twins); index++)
        if (text_equal_caseless(family, twins[index]))
            return true;
    return text_starts(family, "Liberation");
}

bool metrics_is_wide(int32_t character) {
    return (character >= 0x2E80 && character <= 0xD7A3) || (character >= 0xF900 && character <= 0xFAFF) ||
           (character >= 0xFF00 && character <= 0xFF60) || character >= 0x1F300;
}

static double guess(int32_t character) {
    if (metrics_is_wide(character))
        return 1;
    return character > 0 && character < 128 && strchr(" .,:;'!|iljtf", character) ? 0.28
           : character >= 'A' && character <= 'Z'                                 ? 0.66
                                                                                  : 0.54;
}

static double measure(const Metrics *metrics, hb_font_t *font, Slice text) {
    double ems = 0;
    if (!font || text.size > LONGEST_SHAPED) {
        while (text.size)
            ems += guess(utf8_next(&text));
        return ems;
    }
    unsigned count;
    hb_buffer_t *buffer = metrics->buffer_create();
    metrics->buffer_add_utf8(buffer, text.data, (int)text.size, 0, (int)text.size);
    metrics->buffer_guess_segment_properties(buffer);
    metrics->shape(font, buffer, NULL, 0);
    const hb_glyph_info_t *glyphs = metrics->buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *positions = metrics->buffer_get_glyph_positions(buffer, &count);
    for (unsigned index = 0; index < count; index++) {
        Slice rest = slice_from(text, glyphs[index].cluster);
        ems += glyphs[index].codepoint ? (double)positions[index].x_advance / UNITS : guess(utf8_next(&rest));
    }
    metrics->buffer_destroy(buffer);
    return ems;
}

double metrics_width(Metrics *metrics, Font font, Slice text) {
    const struct Likeness *like = likenesses;
    if (!metrics || !text.size)
        return 0;
    while (!strcasestr(text_or(font.family, ""), like->word))
        like++;
    int style = font.bold + 2 * font.italic;
    Face *face = &metrics->faces[like->family][style];
    if (!face->tried)
        face->font = open_font(metrics, like->family, style);
    face->tried = true;
    double *ems = map_find(&face->widths, text);
    if (!ems) {
        ems = NEW(metrics->ctx, double);
        if (!ems || map_store(metrics->ctx, &face->widths, slice_keep(metrics->ctx, text), ems))
            return 0;
        *ems = measure(metrics, face->font, text);
    }
    return *ems * like->width * font.size;
}
