/* What pictures hold that nobody sees: their metadata, and the parts that are cropped off. */
#include "privacy/scrub/scrub.h"

#include "base/file.h"
#include "drawing/picture.h"
#include "privacy/metadata.h"

#include <math.h>
#include <stdlib.h>

enum { WHOLE = 100000, VML_WHOLE = 65536 };
/* Less than this of a drawing's edge is its margin. */
static const double SLIGHT = 0.01;

static const char *const drawing_edges[] = {"l", "t", "r", "b"}, *const vml_edges[] = {"cropleft", "croptop",
                                                                                       "cropright", "cropbottom"};

typedef struct Cropping {
    Context *ctx;
    Cropper cropper;
    Map made; /* By the picture's name and the crop. */
    size_t count;
} Cropping;

int scrub_picture_metadata(Contents *contents, Json *change) {
    EACH (part, &contents->others) {
        BUFFER(bytes, contents->ctx);
        BUFFER(picture, contents->ctx);
        BUFFER(metadata, contents->ctx);
        if (!text_starts(part_content_type(*part), "image/"))
            continue;
        TRY(part_read(&bytes, *part));
        if (!tiff_blank_metadata(&picture, buffer_slice(&bytes)) &&
            (!picture_split_metadata(&picture, &metadata, buffer_slice(&bytes)) || picture.size >= bytes.size))
            continue;
        TRY(part_set_bytes(*part, buffer_slice(&picture)));
        scrub_report(contents->ctx, change, "picture_metadata", 1);
    }
    return 0;
}

/* DrawingML counts in thousandths of a percent or in percent, and VML in 65,536ths, percent or fractions. */
static double edge_of(const XmlNode *node, size_t edge) {
    bool is_vml = !xml_is(node, "a:srcRect");
    char *unit;
    double value = strtod(text_or(xml_get(node, (is_vml ? vml_edges : drawing_edges)[edge]), "0"), &unit);
    if (*unit == '%')
        return value / 100;
    if (is_vml)
        return *unit == 'f' ? value / VML_WHOLE : value;
    return value / WHOLE;
}

double picture_cropped_part(const XmlNode *node) {
    double most = 0;
    for (size_t edge = 0; xml_is_any(node, "a:srcRect v:imagedata") && edge < COUNT(drawing_edges); edge++)
        most = fmax(most, edge_of(node, edge));
    return most;
}

Crop picture_crop_of(const XmlNode *node) {
    if (!node)
        return (Crop){0};
    return (Crop){fmax(edge_of(node, 0), 0), fmax(edge_of(node, 1), 0), fmax(edge_of(node, 2), 0),
                  fmax(edge_of(node, 3), 0)};
}

/* NULL if it is not made of pixels. */
static int make_cropped(Part **out, Cropping *job, Part *whole, Crop crop) {
    Context *ctx = job->ctx;
    const char *key = text_format(ctx, "%s %g %g %g %g", whole->name, crop.left, crop.top, crop.right, crop.bottom);
    BUFFER(bytes, ctx);
    BUFFER(cropped, ctx);
    ImageInfo image;
    *out = map_get(&job->made, key);
    if (*out || strstr(part_content_type(whole), "mf"))
        return 0;
    TRY(part_read(&bytes, whole));
    int status = job->cropper.crop(&cropped, job->cropper.self, buffer_slice(&bytes), crop);
    if (status == QUIRE_SANDBOX_UNAVAILABLE)
        return FAIL(ctx, status, "Set up the sandbox, or give crops: false, and the cropped-off parts stay.",
                    "%s is cropped, and cutting it takes the sandbox: %s", whole->name, ctx->call->error.message);
    if (status || !image_inspect(&image, buffer_slice(&cropped)))
        return status;
    TRY(package_add(out, whole->package,
                    text_format(ctx, "%s/image#.%s", path_folder(ctx, whole->name), image.extension),
                    text_format(ctx, "image/%s", image.extension)));
    TRY(part_set_bytes(*out, buffer_slice(&cropped)));
    return map_put(ctx, &job->made, key, *out);
}

/* An edge that is negative pads the picture, and does so by as much as before. */
static void set_uncropped(Context *ctx, XmlNode *node, const double edges[4]) {
    bool is_vml = !xml_is(node, "a:srcRect");
    for (size_t edge = 0; edge < COUNT(drawing_edges); edge++) {
        double kept = fmax(1 - fmax(edges[edge], 0) - fmax(edges[(edge + 2) % 4], 0), SLIGHT),
               part = edges[edge] / kept;
        const char *value =
            is_vml ? text_format(ctx, "%.0ff", part * VML_WHOLE) : text_format(ctx, "%.3f%%", part * 100);
        if (!is_vml && !strchr(text_or(xml_get(node, drawing_edges[edge]), ""), '%'))
            value = text_format(ctx, "%.0f", part * WHOLE);
        xml_set(ctx, node, (is_vml ? vml_edges : drawing_edges)[edge], part < 0 ? value : NULL);
    }
}

static int crop_for_good(Cropping *job, Part *from, XmlNode *node) {
    Context *ctx = job->ctx;
    XmlNode *user = xml_is(node, "a:srcRect") ? xml_child(node->parent, "a:blip") : node;
    const char *attribute = "r:embed";
    if (user == node)
        attribute = xml_get(node, "r:id") ? "r:id" : "o:relid";
    Part *whole, *cropped = NULL;
    Relationship *link;
    double edges[] = {edge_of(node, 0), edge_of(node, 1), edge_of(node, 2), edge_of(node, 3)};
    TRY(part_target(&whole, from, xml_get(user, attribute)));
    if (!whole)
        return 0;
    if (!xml_find(user, "asvg:svgBlip"))
        TRY(make_cropped(&cropped, job, whole, picture_crop_of(node)));
    if (!cropped && picture_cropped_part(node) < SLIGHT)
        return 0;
    if (!cropped)
        return FAIL(ctx, QUIRE_REFUSED, "Replace that picture, or give crops: false, and the cropped-off parts stay.",
                    "%s crops %s, which is a drawing or an animation that cannot be cut", from->name, whole->name);
    TRY(part_link(&link, from, "image", cropped));
    xml_set(ctx, user, attribute, link->id);
    /* Office keeps the original of a picture that has effects. */
    XmlNode *effects = xml_find(user, "a14:imgProps");
    xml_remove(effects ? effects->parent : NULL);
    set_uncropped(ctx, node, edges);
    job->count++;
    return 0;
}

int scrub_crops(Contents *contents, Json *change, Cropper cropper) {
    Cropping job = {.ctx = contents->ctx, .cropper = cropper};
    EACH (tree, &contents->trees) {
        size_t before = job.count;
        EACH_BELOW (node, tree->root, NULL)
            if (picture_cropped_part(node) > 0)
                TRY(crop_for_good(&job, tree->part, node));
        if (job.count > before)
            part_drop_unused(tree->part, tree->root, "image hdphoto");
    }
    scrub_report(job.ctx, change, "crops", job.count);
    return 0;
}
