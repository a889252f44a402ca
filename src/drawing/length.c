#include "drawing/length.h"

#include "base/number.h"
#include "drawing/picture.h"

#include <math.h>

/* Four times the longest side that a slide can have, and well inside the 32 bits that Office keeps a length in. */
#define LONGEST (224.0 * EMU_PER_INCH)

int length_parse(int64_t *out, Context *ctx, const Json *value, const char *what, int64_t whole) {
    static const char hint[] = "Give points as a number, or a unit: \"2cm\", \"20mm\", \"1in\", \"18pt\", \"96px\".";
    if (!value)
        return 0;
    const double units[] = {0, 360000, 36000, EMU_PER_INCH, EMU_PER_POINT, EMU_PER_PIXEL, 1, (double)whole / 100};
    double number = value->valuedouble, unit = cJSON_IsNumber(value) ? EMU_PER_POINT : 0;
    if (cJSON_IsString(value)) {
        Slice text = slice_trim(slice_of(value->valuestring)), digits = {text.data, strspn(text.data, "+-.0123456789")};
        const char *name = text_lower(ctx, slice_copy(ctx, slice_trim(slice_from(text, digits.size))));
        if (number_parse(&number, digits))
            unit = units[text_index(*name ? name : "pt", "cm mm in pt px emu %") + 1];
    }
    if (unit <= 0 || !(fabs(number * unit) <= LONGEST))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, hint, "%s is %s, which is %s", what,
                    text_brief(ctx, json_print(ctx, value), 40), unit <= 0 ? "no length here" : "too long");
    *out = llround(number * unit);
    return 0;
}

int length_get(int64_t *out, Context *ctx, const Json *object, const char *key, int64_t whole) {
    return length_parse(out, ctx, json_get(object, key), key, whole);
}

double length_points(int64_t emu) {
    return round((double)emu * 10 / EMU_PER_POINT) / 10;
}

int64_t length_emu(double points) {
    return llround(fmax(-1e9, fmin(points, 1e9)) * EMU_PER_POINT);
}

void shares_respell(Package *package) {
    Context *ctx = package->ctx;
    EACH (part, &package->parts) {
        EACH_BELOW (node, package->strict && part_is_changed(*part) ? (*part)->root : NULL, NULL) {
            const char *value = xml_is_any(node, "a:alpha a:lumMod a:lumOff a:spcPct") ? xml_get(node, "val") : NULL;
            if (value && !text_ends(value, "%"))
                xml_set(ctx, node, "val", text_format(ctx, "%g%%", xml_number(node, "val", 0) / 1000));
        }
    }
}
