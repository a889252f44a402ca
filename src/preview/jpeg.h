/* Making a picture small enough to send. */
#pragma once

#include "engine/raster.h"

/* As JPEG, at the largest size that fits. `out` is empty if it would no longer be legible. */
int jpeg_within(Slice *out, Context *ctx, const Raster *whole, uint32_t longest_side, uint64_t most_bytes);
