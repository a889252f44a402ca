/* Cropping a picture for good, with Pillow. */
#include "base/file.h"
#include "base/number.h"
#include "engine/engine.h"

/* One line, for a worker's job. It prints nothing for a metafile, whose size alone Pillow reads, or for an animation.
 */
static const char crop_script[] =
    "import sys; from PIL import Image;"
    "picture = Image.open('input');"
    "is_photo = picture.format in ('JPEG', 'MPO');"
    "sys.exit() if picture.format == 'WMF' or (not is_photo and getattr(picture, 'n_frames', 1) > 1) else None;"
    "left, top, right, bottom = map(float, sys.argv[1:]);"
    "width, height = picture.size;"
    "x, y = min(round(left * width), width - 1), min(round(top * height), height - 1);"
    "kept = picture.crop((x, y, max(round(width - right * width), x + 1), max(round(height - bottom * height), y + "
    "1)));"
    "kept = kept.convert('RGB') if kept.mode in ('CMYK', 'YCbCr', 'LAB') and not is_photo else kept;"
    "options = {key: picture.info[key] for key in ('icc_profile', 'dpi', 'exif') if picture.info.get(key)};"
    "kept.save(sys.stdout.buffer, 'JPEG' if is_photo else 'PNG', quality=95, subsampling=0, **options)";

int engine_crop_picture(Buffer *out, Context *ctx, const Engine *engine, Slice picture, const double parts[4]) {
    SCRATCH(scratch, ctx);
    Run run;
    int input, output;
    TRY(file_temporary_with(&input, &scratch, picture));
    TRY(engine_filter(&output, &run, &scratch, engine, input,
                      (const char *[]){"python3", "-c", crop_script, number_text(&scratch, parts[0]),
                                       number_text(&scratch, parts[1]), number_text(&scratch, parts[2]),
                                       number_text(&scratch, parts[3]), NULL}));
    return run.exit_code ? 0 : file_read_all(out, ctx, output);
}
