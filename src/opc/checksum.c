/* Checksums of parts, from what the archive's directory says of them. */
#include "opc/checksum.h"

#include <zip.h>

static int fold_content(uint64_t *sum, Context *scratch, Part *part) {
    BUFFER(bytes, scratch);
    zip_stat_t status;
    if (part->entry >= 0 && !zip_stat_index(part->package->archive, (zip_uint64_t)part->entry, 0, &status))
        buffer_append(&bytes, (Slice){(const char *)(uint64_t[]){status.crc, status.size}, 2 * sizeof(uint64_t)});
    else
        TRY(part_read(&bytes, part));
    *sum = hash_bytes(buffer_slice(&bytes), *sum);
    return 0;
}

int part_own_checksum(uint64_t *out, Context *scratch, Part *part) {
    *out = 0;
    return fold_content(out, scratch, part);
}

int part_checksum(uint64_t *out, Context *scratch, Part *part, const char *skipped_kinds) {
    PartList parts = {0};
    Map seen = {0};
    *out = 0;
    if (part)
        TRY(LIST_ADD(scratch, &parts, part));
    for (size_t index = 0; index < parts.count; index++) {
        Part *next = parts.items[index];
        TRY(fold_content(out, scratch, next));
        TRY(part_load_relationships(next));
        /* A master leads back to every layout. */
        bool is_master = text_ends(part_content_type(next), "slideMaster+xml");
        EACH (each, &next->relationships) {
            const Relationship *link = *each;
            if (text_in(link->kind, skipped_kinds) || (is_master && text_equal(link->kind, "slideLayout")))
                continue;
            *out = hash_bytes(slice_of(link->target), hash_bytes(slice_of(link->id), *out));
            if (!link->part || map_get(&seen, link->part->name))
                continue;
            TRY(map_put(scratch, &seen, link->part->name, link->part));
            TRY(LIST_ADD(scratch, &parts, link->part));
        }
    }
    return 0;
}
