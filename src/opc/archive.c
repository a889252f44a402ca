/* The zip file under a package, read and written by libzip on descriptors of quire's own. */
#include "base/file.h"
#include "opc/internal.h"

#include <errno.h>
#include <zip.h>
#include <zlib.h>

enum { END_RECORD_SIZE = 22, NOON_ON_THE_FIRST_ZIP_DAY = 315576000 };

/* An empty last block, which ends a stream of chunks. */
static const Slice last_block = {"\x03\x00", 2};

/* What every source of libzip's has. */
typedef struct Source {
    zip_error_t error;
    zip_stat_t status;
    uint64_t position;
} Source;

typedef struct FileSource {
    Source source;
    int file;
    bool writable;
} FileSource;

typedef struct EntrySource {
    Source source;
    Part *part;
    zip_file_t *original;
    size_t chunk;
} EntrySource;

/* libzip reports some failures of memory and of the disk as damage, and then only errno tells. */
int archive_fail(Context *ctx, void *zip_error, const char *what) {
    int code = zip_error_code_zip(zip_error);
    if (code == ZIP_ER_MEMORY || errno == ENOMEM)
        return call_out_of_memory(ctx->call);
    if (code != ZIP_ER_WRITE && (errno == EIO || errno == ESTALE))
        return FAIL_IO(ctx, "cannot read %s", what);
    errno = zip_error_code_system(zip_error);
    if (code == ZIP_ER_READ || code == ZIP_ER_WRITE)
        return FAIL_IO(ctx, "cannot %s %s", code == ZIP_ER_READ ? "read" : "write", what);
    return FAIL(ctx, QUIRE_CORRUPT, "The file may have been cut short in a download or a copy. Ask for a sound copy.",
                "%s is damaged: %s", what, zip_error_strerror(zip_error));
}

static zip_int64_t refuse(Source *source, int code, int system_code) {
    zip_error_set(&source->error, code, system_code);
    return -1;
}

static zip_int64_t answer_common(Source *source, void *data, zip_uint64_t size, zip_source_cmd_t command) {
    if (command == ZIP_SOURCE_ERROR)
        return zip_error_to_data(&source->error, data, size);
    if (command == ZIP_SOURCE_STAT) {
        *(zip_stat_t *)data = source->status;
        return sizeof source->status;
    }
    if (command == ZIP_SOURCE_OPEN)
        source->position = 0;
    return command == ZIP_SOURCE_TELL || command == ZIP_SOURCE_TELL_WRITE ? (zip_int64_t)source->position : 0;
}

static zip_int64_t answer_for_file(void *payload, void *data, zip_uint64_t size, zip_source_cmd_t command) {
    FileSource *self = payload;
    Source *source = &self->source;
    zip_int64_t result;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return self->writable ? ZIP_SOURCE_SUPPORTS_WRITABLE : ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_READ:
        result = TEMP_FAILURE_RETRY(pread(self->file, data, size, (off_t)source->position));
        source->position += (uint64_t)MAX(result, 0);
        return result < 0 ? refuse(source, ZIP_ER_READ, errno) : result;
    case ZIP_SOURCE_WRITE:
        if (lseek(self->file, (off_t)source->position, SEEK_SET) < 0 ||
            !file_write_all(self->file, (Slice){data, size}))
            return refuse(source, ZIP_ER_WRITE, errno);
        source->position += size;
        source->status.size = MAX(source->status.size, source->position);
        return (zip_int64_t)size;
    case ZIP_SOURCE_SEEK:
    case ZIP_SOURCE_SEEK_WRITE:
        result = zip_source_seek_compute_offset(source->position, source->status.size, data, size, &source->error);
        source->position = result < 0 ? source->position : (uint64_t)result;
        return MIN(result, 0);
    default:
        return answer_common(source, data, size, command);
    }
}

static int open_archive(zip_t **out, Context *ctx, int file, int flags) {
    FileSource *self = NEW(ctx, FileSource);
    NEED(self);
    *self = (FileSource){.file = file, .writable = flags != ZIP_RDONLY};
    errno = 0;
    zip_stat_init(&self->source.status);
    self->source.status.valid = ZIP_STAT_SIZE;
    self->source.status.size = file_size(file);
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_function_create(answer_for_file, self, &error);
    bool has_size = self->source.status.size || !errno;
    *out = source && has_size ? zip_open_from_source(source, flags, &error) : NULL;
    if (!*out)
        zip_source_free(source);
    int status = *out ? 0 : archive_fail(ctx, &error, "the zip archive");
    zip_error_fini(&error);
    return status;
}

static void discard_archive(void *archive) {
    zip_discard(archive);
}

/* libzip loads the whole directory on opening, so a count that is past the limit is refused before that. */
static int check_declared_entries(Context *ctx, int file) {
    uint8_t record[END_RECORD_SIZE];
    uint64_t size = file_size(file);
    if (size < sizeof record || pread(file, record, sizeof record, (off_t)(size - sizeof record)) != sizeof record ||
        memcmp(record, "PK\5\6", 4))
        return 0;
    uint64_t count = record[10] + record[11] * 256U;
    bool in_zip64_record = count == UINT16_MAX && size < 4 * MIB;
    return count > ctx->call->limits->package_entries && !in_zip64_record
               ? FAIL_LIMIT(ctx, package_entries, "the number of entries in the package")
               : 0;
}

int package_open_archive(Package **out, Context *ctx, int file) {
    Package *package = *out = package_new(ctx);
    NEED(package);
    TRY(check_declared_entries(ctx, file));
    TRY(open_archive(&package->archive, ctx, file, ZIP_RDONLY));
    TRY(context_defer(ctx, discard_archive, package->archive));
    for (zip_int64_t entry = 0, count = zip_get_num_entries(package->archive, 0); entry < count; entry++) {
        const char *name = zip_get_name(package->archive, (zip_uint64_t)entry, 0);
        Part *part;
        if (!text_is_empty(name) && !text_ends(name, "/"))
            TRY(package_register(&part, package, name, entry));
    }
    return 0;
}

int package_open(Package **out, Context *ctx, int file) {
    TRY(package_open_archive(out, ctx, file));
    return package_load(*out);
}

int package_open_bytes(Package **out, Context *ctx, Slice bytes) {
    int file;
    TRY(file_temporary_with(&file, ctx, bytes));
    return package_open(out, ctx, file);
}

static zip_int64_t read_chunks(EntrySource *self, void *data, size_t room) {
    const ChunkList *chunks = &self->part->chunks;
    if (self->chunk > chunks->count)
        return 0;
    Slice rest = slice_from(self->chunk < chunks->count ? chunks->items[self->chunk].deflated : last_block,
                            self->source.position);
    size_t size = MIN(rest.size, room);
    memcpy(data, rest.data, size);
    self->source.position = size == rest.size ? 0 : self->source.position + size;
    self->chunk += size == rest.size;
    return (zip_int64_t)size;
}

/* Hands libzip an entry that is deflated already, with its sizes, so that it neither recompresses nor uses Zip64. */
static zip_int64_t answer_for_entry(void *payload, void *data, zip_uint64_t size, zip_source_cmd_t command) {
    EntrySource *self = payload;
    Part *part = self->part;
    if (command == ZIP_SOURCE_SUPPORTS)
        return ZIP_SOURCE_SUPPORTS_READABLE;
    if (command == ZIP_SOURCE_READ) {
        zip_int64_t got = self->original ? zip_fread(self->original, data, size) : read_chunks(self, data, size);
        return got < 0 ? refuse(&self->source, ZIP_ER_INCONS, 0) : got;
    }
    if (command == ZIP_SOURCE_OPEN && part->entry >= 0) {
        self->original = zip_fopen_index(part->package->archive, (zip_uint64_t)part->entry, ZIP_FL_COMPRESSED);
        if (!self->original)
            return refuse(&self->source, zip_error_code_zip(zip_get_error(part->package->archive)), 0);
    }
    if ((command == ZIP_SOURCE_CLOSE || command == ZIP_SOURCE_FREE) && self->original) {
        zip_fclose(self->original);
        self->original = NULL;
    }
    return answer_common(&self->source, data, size, command);
}

static void describe_chunks(zip_stat_t *status, const ChunkList *chunks) {
    *status =
        (zip_stat_t){.comp_method = ZIP_CM_DEFLATE, .comp_size = last_block.size, .mtime = NOON_ON_THE_FIRST_ZIP_DAY};
    EACH (chunk, chunks) {
        status->crc = (uint32_t)crc32_combine(status->crc, chunk->crc, (z_off_t)chunk->size);
        status->size += chunk->size;
        status->comp_size += chunk->deflated.size;
    }
}

static int add_entry(zip_t *archive, Context *scratch, Part *part) {
    TRY(part_pack(part));
    EntrySource *self = NEW(scratch, EntrySource);
    NEED(self);
    self->part = part;
    zip_stat_t *status = &self->source.status;
    if (part->entry < 0)
        describe_chunks(status, &part->chunks);
    else if (zip_stat_index(part->package->archive, (zip_uint64_t)part->entry, 0, status))
        return archive_fail(scratch, zip_get_error(part->package->archive), part->name);
    status->valid = ZIP_STAT_SIZE | ZIP_STAT_COMP_SIZE | ZIP_STAT_CRC | ZIP_STAT_COMP_METHOD | ZIP_STAT_MTIME;
    zip_source_t *source = zip_source_function(archive, answer_for_entry, self);
    zip_int64_t index = source ? zip_file_add(archive, part->name, source, ZIP_FL_ENC_GUESS) : -1;
    if (index < 0)
        zip_source_free(source);
    if (index < 0 || (status->comp_method == ZIP_CM_STORE &&
                      zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0)))
        return archive_fail(scratch, zip_get_error(archive), part->name);
    return 0;
}

static int write_entries(zip_t *archive, Context *scratch, Package *package) {
    EACH (part, &package->parts)
        if (!(*part)->removed)
            TRY(add_entry(archive, scratch, *part));
    TRY(context_check(scratch));
    return zip_close(archive) ? archive_fail(scratch, zip_get_error(archive), "the package") : 0;
}

int package_save(Package *package, int file) {
    SCRATCH(scratch, package->ctx);
    TRY(package_sweep(package));
    zip_t *archive;
    TRY(open_archive(&archive, &scratch, file, ZIP_CREATE | ZIP_TRUNCATE));
    int status = write_entries(archive, &scratch, package);
    if (status)
        zip_discard(archive);
    return status;
}

int package_save_temporary(int *out, Package *package) {
    TRY(file_temporary(out, package->ctx));
    return package_save(package, *out);
}
