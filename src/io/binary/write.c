#include <float.h>
#include <stdlib.h>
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

/* A section's bytes lie in one or two places; none if the first is empty. */
typedef struct {
    const void *bytes[2];
    size_t size[2];
} section_source;

static section_source names_source(const string_list *names)
{
    return (section_source){
        {names->offsets, names->bytes},
        {names->count ? (names->count + 1) * sizeof *names->offsets : 0, string_list_size(names)}};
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

static bool cameras_as_json(const fcull_scene *scene, char **text, size_t *size)
{
    FILE *memory = open_memstream(text, size);
    if (!memory)
        return false;
    json_cameras_write(memory, scene);
    const bool written = !ferror(memory);
    return fclose(memory) == 0 && written && *text;
}

/* Padding from the options is written as the objects' own. */
static bool total_padding(const object_table *objects, double **column)
{
    if (objects->extra_padding == 0)
        return true;
    *column = allocate(objects->count, sizeof **column);
    for (size_t i = 0; *column && i < objects->count; i++)
        (*column)[i] = lesser(object_padding(objects, i), DBL_MAX);
    return *column;
}

bool binary_scene_write(FILE *out, const fcull_scene *scene, fcull_error *error)
{
    const object_table *objects = &scene->objects;
    char *cameras = NULL;
    size_t cameras_size = 0;
    double *padding = NULL;
    bool ok =
        (cameras_as_json(scene, &cameras, &cameras_size) && total_padding(objects, &padding)) ||
        fail_memory(error);
    section_source sources[SECTION_COUNT] = {
        [SECTION_IDS] = names_source(&objects->written_ids),
        [SECTION_ASSETS] = names_source(&objects->assets),
        [SECTION_CAMERAS] = {{cameras}, {cameras_size}},
    };
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        const void *cells =
            column == COLUMN_PADDING && padding ? padding : objects->columns[column];
        sources[column] =
            (section_source){{cells}, {cells ? objects->count * column_width(column) : 0}};
    }
    const bool unique = objects->written_ids.count && !scene->renamed_ids.count;
    fcs_header header = {.version = FCS_VERSION,
                         .flags = FCS_HAS_CHECKSUMS | (unique ? FCS_IDS_UNIQUE : 0),
                         .object_count = (uint32_t)objects->count};
    memcpy(header.magic, FCS_MAGIC, sizeof header.magic);
    ok = ok && write_sections(out, header, sources, error);
    free(cameras);
    release(padding);
    return ok;
}
