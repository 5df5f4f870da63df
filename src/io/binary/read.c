#include <stdatomic.h>
#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "io/binary/binary_scene.h"
#include "io/binary/layout.h"
#include "io/json/json_scene.h"
#include "scene/object_check.h"

bool is_binary_scene(const input_file *input)
{
    return input->size && memcmp(input->bytes, FCS_MAGIC, min_size(input->size, 4)) == 0;
}

static bool read_header(const input_file *input, fcs_header *header, fcull_error *error)
{
    if (memcmp(input->bytes, FCS_MAGIC, min_size(input->size, sizeof header->magic)) != 0)
        return fail(error, "damaged: its first bytes are wrong, as after a change of line ends");
    if (input->size < sizeof *header)
        return fail(error, "truncated: it ends inside the header");
    memcpy(header, input->bytes, sizeof *header);
    if (header->version > FCS_VERSION)
        return fail(error, "format version %u is newer than this fcull, which reads %d; upgrade",
                    header->version, FCS_VERSION);
    if (!header->version || header->flags & ~(uint32_t)(FCS_HAS_CHECKSUMS | FCS_IDS_UNIQUE) ||
        header->section_count > SECTION_COUNT || header->body_size > INT64_MAX ||
        header->body_size < sizeof *header + header->section_count * sizeof(fcs_section))
        return fail(error, "damaged: the header is not valid");
    const uint64_t checksums =
        header->flags & FCS_HAS_CHECKSUMS ? (header->body_size + FCS_CHUNK - 1) / FCS_CHUNK : 0;
    const unsigned long long size = header->body_size + checksums * sizeof(uint64_t);
    if (input->size != size)
        return fail(error, "%s: it has %zu bytes, and its header says %llu",
                    input->size < size ? "truncated" : "damaged", input->size, size);
    if (header->object_count > MAX_OBJECTS)
        return fail(error, "more than the limit of %d objects", MAX_OBJECTS);
    return true;
}

typedef struct {
    const char *body, *checksums;
    atomic_size_t failed_at;
} checking;

static void check_chunk(void *context, size_t begin, size_t end)
{
    checking *shared = context;
    uint64_t stored;
    memcpy(&stored, shared->checksums + begin / FCS_CHUNK * sizeof stored, sizeof stored);
    if (XXH3_64bits(shared->body + begin, end - begin) != stored)
        shared->failed_at = begin;
}

static bool verify_checksums(const input_file *input, const fcs_header *header, unsigned threads,
                             fcull_error *error)
{
    checking shared = {input->bytes, input->bytes + header->body_size, SIZE_MAX};
    if (header->flags & FCS_HAS_CHECKSUMS)
        parallel_for(threads, header->body_size, FCS_CHUNK, check_chunk, &shared);
    return shared.failed_at == SIZE_MAX ||
           fail(error, "damaged: the checksum fails for the MiB from byte %zu",
                (size_t)shared.failed_at);
}

static bool adopt_column(object_table *objects, column_id column, const fcs_section *section,
                         char *bytes, fcull_error *error)
{
    const size_t numbers =
        objects->count * (column_width(column) / FCS_SECTIONS[column].number_size);
    if (section->size != numbers * section->number_size)
        return fail(error, "damaged: its size does not match the number of objects");
    if (section->number_size == FCS_SECTIONS[column].number_size) {
        objects->columns[column] = bytes;
        objects->borrowed[column] = true;
        return true;
    }
    const float *narrow = (const void *)bytes;
    double *wide = objects->columns[column] = allocate(numbers, sizeof *wide);
    if (!wide)
        return fail_memory(error);
    for (size_t i = 0; i < numbers; i++)
        wide[i] = (double)narrow[i];
    return true;
}

static bool adopt_names(string_list *names, size_t count, const fcs_section *section, char *bytes,
                        fcull_error *error)
{
    uint32_t *offsets = (void *)bytes;
    const size_t offsets_size = (count + 1) * sizeof *offsets;
    if (section->size < offsets_size || offsets[0] != 0 ||
        offsets[count] != section->size - offsets_size)
        return fail(error, "damaged: its offsets do not match its size");
    *names = (string_list){bytes + offsets_size, offsets, count, .borrowed = true};
    return true;
}

typedef struct {
    object_table objects;
    fcull_text cameras;
} contents;

static bool adopt_section(contents *found, size_t id, const fcs_section *section, char *bytes,
                          fcull_error *error)
{
    object_table *objects = &found->objects;
    const uint32_t number_size = FCS_SECTIONS[id].number_size;
    if (section->number_size != number_size && !(number_size == 8 && section->number_size == 4))
        return fail(error, "damaged: its numbers cannot have %u bytes", section->number_size);
    if (id < COLUMN_COUNT)
        return adopt_column(objects, (column_id)id, section, bytes, error);
    if (id != SECTION_CAMERAS)
        return adopt_names(id == SECTION_IDS ? &objects->written_ids : &objects->assets,
                           objects->count, section, bytes, error);
    found->cameras = (fcull_text){bytes, section->size};
    return true;
}

static bool read_sections(const input_file *input, const fcs_header *header, contents *found,
                          fcull_error *error)
{
    bool seen[SECTION_COUNT] = {false};
    uint64_t used = sizeof *header + header->section_count * sizeof(fcs_section);
    found->objects.count = found->objects.capacity = header->object_count;
    for (size_t i = 0; i < header->section_count; i++) {
        fcs_section section;
        memcpy(&section, input->bytes + sizeof *header + i * sizeof section, sizeof section);
        size_t id = 0;
        while (id < SECTION_COUNT && memcmp(section.tag, FCS_SECTIONS[id].tag, 4) != 0)
            id++;
        if (id == SECTION_COUNT || seen[id] || section.offset % FCS_ALIGNMENT ||
            section.offset < used || section.offset > header->body_size ||
            section.size > header->body_size - section.offset)
            return fail(error, "damaged: section %zu is unknown, repeated or out of place", i);
        seen[id] = true;
        used = section.offset + section.size;
        if (!adopt_section(found, id, &section, input->bytes + section.offset, error))
            return fail_within(error, "section %s", FCS_SECTIONS[id].tag);
    }
    found->objects.ids_known_unique = seen[SECTION_IDS] && header->flags & FCS_IDS_UNIQUE;
    return seen[COLUMN_KIND] || !header->object_count ||
           fail(error, "damaged: it has objects but no KIND section");
}

static bool read_cameras(fcull_scene *scene, const char *file, fcull_text text,
                         const fcull_load_options *options, fcull_error *error)
{
    char name[sizeof error->message];
    snprintf(name, sizeof name, "%s(CAMS)", file);
    json_outline outline;
    const bool ok = json_outline_read(&outline, json_open(name, text, error)) &&
                    ((!outline.is_gltf && !outline.object_count) ||
                     fail(error, "%s: damaged: the section holds more than cameras", name)) &&
                    json_scene_read(scene, &outline, options);
    json_outline_free(&outline);
    return ok;
}

bool binary_scene_read(fcull_scene *scene, input_file *input, const fcull_load_options *options,
                       fcull_error *error)
{
    const char *name = input->name;
    const bool borrows = !scene->objects.count;
    fcs_header header;
    contents found = {0};
    bool ok = (read_header(input, &header, error) &&
               verify_checksums(input, &header, options->threads, error) &&
               read_sections(input, &header, &found, error) &&
               objects_check_all(&found.objects, options->threads, error) &&
               (!header.object_count || objects_join(&scene->objects, &found.objects, error))) ||
              fail_within(error, "%s", name);
    objects_free(&found.objects);
    if (ok && borrows && scene->objects.count) {
        scene->mapping = *input;
        *input = (input_file){.name = name};
    }
    return ok && (!found.cameras.bytes || read_cameras(scene, name, found.cameras, options, error));
}
