#include <float.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/memory.h"
#include "io/binary/binary_scene.h"
#include "io/binary/layout.h"
#include "io/json/json_scene.h"

/* Hashes the bytes as they pass, so that the file can go down a pipe. */
typedef struct {
    XXH3_state_t hash;
    FILE *out;
    size_t written;
    uint64_t *checksums;
} hashing_writer;

static void put(hashing_writer *writer, const void *data, size_t size)
{
    for (const char *bytes = data; size && !ferror(writer->out);) {
        const size_t in_chunk = writer->written % FCS_CHUNK;
        const size_t part = min_size(size, FCS_CHUNK - in_chunk);
        if (!in_chunk)
            XXH3_64bits_reset(&writer->hash);
        XXH3_64bits_update(&writer->hash, bytes, part);
        writer->checksums[writer->written / FCS_CHUNK] = XXH3_64bits_digest(&writer->hash);
        fwrite(bytes, 1, part, writer->out);
        writer->written += part;
        bytes += part;
        size -= part;
    }
}

/* The content of a section, in two parts that are written one after the other. A section whose
 * first part is empty is left out. */
typedef struct {
    const void *bytes[2];
    size_t size[2];
} section_source;

static section_source names_source(const string_list *names)
{
    const size_t offsets = names->count ? names->count + 1 : 0;
    return (section_source){.bytes = {names->offsets, names->bytes},
                            .size = {offsets * sizeof *names->offsets, string_list_size(names)}};
}

static bool write_sections(FILE *out, fcs_header header, const section_source *sources,
                           fcull_error *error)
{
    static const char zeros[FCS_ALIGNMENT];
    fcs_section directory[SECTION_COUNT];
    const section_source *listed[SECTION_COUNT];
    for (size_t id = 0; id < SECTION_COUNT; id++) {
        if (!sources[id].size[0])
            continue;
        listed[header.section_count] = &sources[id];
        fcs_section *section = &directory[header.section_count++];
        memcpy(section->tag, FCS_SECTIONS[id].tag, sizeof section->tag);
        section->number_size = FCS_SECTIONS[id].number_size;
        section->size = sources[id].size[0] + sources[id].size[1];
    }
    header.body_size = sizeof header + header.section_count * sizeof *directory;
    for (size_t i = 0; i < header.section_count; i++) {
        directory[i].offset = divide_up(header.body_size, FCS_ALIGNMENT) * FCS_ALIGNMENT;
        header.body_size = directory[i].offset + directory[i].size;
    }
    const size_t chunks = divide_up(header.body_size, FCS_CHUNK);
    hashing_writer writer = {.out = out, .checksums = allocate_zeroed(chunks, sizeof(uint64_t))};
    if (!writer.checksums)
        return fail_memory(error);
    put(&writer, &header, sizeof header);
    put(&writer, directory, header.section_count * sizeof *directory);
    for (size_t i = 0; i < header.section_count; i++) {
        put(&writer, zeros, directory[i].offset - writer.written);
        put(&writer, listed[i]->bytes[0], listed[i]->size[0]);
        put(&writer, listed[i]->bytes[1], listed[i]->size[1]);
    }
    fwrite(writer.checksums, sizeof *writer.checksums, chunks, out);
    release(writer.checksums);
    return true;
}

typedef struct {
    char *bytes;
    size_t size, capacity;
} growing_text;

static ssize_t append_text(void *context, const char *bytes, size_t size)
{
    growing_text *text = context;
    if (!RESERVE(text->bytes, text->capacity, text->size + size))
        return 0;
    memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
    return (ssize_t)size;
}

/* Not open_memstream, which would bypass the host's allocator. */
static bool cameras_as_json(const fcull_scene *scene, growing_text *text)
{
    FILE *memory = fopencookie(text, "w", (cookie_io_functions_t){.write = append_text});
    if (!memory)
        return false;
    json_cameras_write(memory, scene);
    const bool written = !ferror(memory);
    return fclose(memory) == 0 && written;
}

/* Makes a column of each object's padding plus that of the load options, if they gave any. */
static bool total_padding(const object_table *objects, double **column)
{
    if (objects->extra_padding == 0)
        return true;
    *column = allocate(objects->count, sizeof **column);
    if (!*column)
        return false;
    for (size_t i = 0; i < objects->count; i++)
        (*column)[i] = lesser(object_padding(objects, i), DBL_MAX);
    return true;
}

/* The oldest version that can hold the objects, so that as many programs as possible read them. */
static uint32_t least_version(const object_table *objects)
{
    uint8_t kinds = 0;
    for (size_t i = 0; i < objects->count; i++)
        kinds |= objects->kind[i];
    return kinds & OBJECT_BLOCKER ? FCS_VERSION : FCS_VERSION_WITHOUT_BLOCKERS;
}

/* `padding` takes the place of the objects' own column, unless it is NULL. */
static bool write_file(FILE *out, const fcull_scene *scene, const growing_text *cameras,
                       const double *padding, fcull_error *error)
{
    const object_table *objects = &scene->objects;
    section_source sources[SECTION_COUNT] = {
        [SECTION_IDS] = names_source(&objects->written_ids),
        [SECTION_ASSETS] = names_source(&objects->assets),
        [SECTION_CAMERAS] = {.bytes = {cameras->bytes}, .size = {cameras->size}},
    };
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        const void *cells = objects->columns[column];
        if (column == COLUMN_PADDING && padding)
            cells = padding;
        if (cells)
            sources[column] =
                (section_source){.bytes = {cells}, .size = {objects->count * column_width(column)}};
    }
    const bool unique = objects->written_ids.count && !scene->renamed_ids.count;
    fcs_header header = {.version = least_version(objects),
                         .flags = FCS_HAS_CHECKSUMS | (unique ? FCS_IDS_UNIQUE : 0),
                         .object_count = (uint32_t)objects->count};
    memcpy(header.magic, FCS_MAGIC, sizeof header.magic);
    return write_sections(out, header, sources, error);
}

bool binary_scene_write(FILE *out, const fcull_scene *scene, fcull_error *error)
{
    growing_text cameras = {0};
    double *padding = NULL;
    bool ok;
    if (cameras_as_json(scene, &cameras) && total_padding(&scene->objects, &padding))
        ok = write_file(out, scene, &cameras, padding, error);
    else
        ok = fail_memory(error);
    release(cameras.bytes);
    release(padding);
    return ok;
}
