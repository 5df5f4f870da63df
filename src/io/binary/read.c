#include <stdatomic.h>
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

/* The size of the header and the list of sections that follows it. */
static uint64_t directory_end(const fcs_header *header)
{
    return sizeof *header + header->section_count * sizeof(fcs_section);
}

static bool header_is_valid(const fcs_header *header)
{
    const uint32_t known_flags = FCS_HAS_CHECKSUMS | FCS_IDS_UNIQUE;
    if (header->version == 0 || header->flags & ~known_flags)
        return false;
    if (header->section_count > SECTION_COUNT)
        return false;
    return header->body_size >= directory_end(header) && header->body_size <= INT64_MAX;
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
    if (!header_is_valid(header))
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
    const input_file *input;
    const fcs_header *header;
    atomic_bool failed;
    fcull_error *error; /* set by the first thread to fail */
} body_reading;

_Static_assert(INPUT_CHUNK % FCS_CHUNK == 0, "a checksum covers bytes of one fetch");

/* Fetches part of the body, and hashes it while it is still in the cache. */
static bool fetch_and_verify(const body_reading *job, size_t begin, size_t end, fcull_error *error)
{
    if (!input_fetch(job->input, begin, end - begin, error))
        return false;
    if (!(job->header->flags & FCS_HAS_CHECKSUMS))
        return true;
    const char *body = job->input->bytes, *checksums = body + job->header->body_size;
    for (size_t at = begin; at < end; at += FCS_CHUNK) {
        uint64_t stored;
        memcpy(&stored, checksums + at / FCS_CHUNK * sizeof stored, sizeof stored);
        if (XXH3_64bits(body + at, min_size(FCS_CHUNK, end - at)) != stored)
            return fail(error, "damaged: the checksum fails for the MiB from byte %zu", at);
    }
    return true;
}

static void read_body_part(void *context, size_t begin, size_t end)
{
    body_reading *job = context;
    fcull_error error;
    if (job->failed || fetch_and_verify(job, begin, end, &error))
        return;
    if (!atomic_exchange(&job->failed, true))
        *job->error = error;
}

static bool read_body(input_file *input, const fcs_header *header, unsigned threads,
                      fcull_error *error)
{
    /* The checksums come first, as every thread needs them. */
    if (!input_fetch(input, header->body_size, input->size - header->body_size, error))
        return false;
    body_reading job = {.input = input, .header = header, .error = error};
    parallel_for(threads, header->body_size, INPUT_CHUNK, read_body_part, &job);
    return !job.failed && input_fetch_rest(input, error);
}

/* Points the column at the file's bytes, or at a widened copy if they are float32. */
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

/* Returns SECTION_COUNT for a tag that is not known. */
static size_t section_id(const fcs_section *section)
{
    for (size_t id = 0; id < SECTION_COUNT; id++) {
        if (memcmp(section->tag, FCS_SECTIONS[id].tag, sizeof section->tag) == 0)
            return id;
    }
    return SECTION_COUNT;
}

/* Whether the section is aligned, and lies within the bytes from `begin` up to `end`. */
static bool section_fits(const fcs_section *section, uint64_t begin, uint64_t end)
{
    if (section->offset % FCS_ALIGNMENT || section->offset < begin || section->offset > end)
        return false;
    return section->size <= end - section->offset;
}

static bool read_sections(const input_file *input, const fcs_header *header, contents *found,
                          fcull_error *error)
{
    bool seen[SECTION_COUNT] = {false};
    uint64_t used = directory_end(header);
    found->objects.count = found->objects.capacity = header->object_count;
    for (size_t i = 0; i < header->section_count; i++) {
        fcs_section section;
        memcpy(&section, input->bytes + sizeof *header + i * sizeof section, sizeof section);
        const size_t id = section_id(&section);
        if (id == SECTION_COUNT || seen[id] || !section_fits(&section, used, header->body_size))
            return fail(error, "damaged: section %zu is unknown, repeated or out of place", i);
        seen[id] = true;
        used = section.offset + section.size;
        if (!adopt_section(found, id, &section, input->bytes + section.offset, error))
            return fail_within(error, "section %s", FCS_SECTIONS[id].tag);
    }
    found->objects.ids_known_unique = seen[SECTION_IDS] && header->flags & FCS_IDS_UNIQUE;
    if (header->object_count && !seen[COLUMN_KIND])
        return fail(error, "damaged: it has objects but no KIND section");
    return true;
}

static bool read_contents(input_file *input, unsigned threads, contents *found, fcull_error *error)
{
    fcs_header header;
    if (!read_header(input, &header, error))
        return false;
    if (!read_body(input, &header, threads, error))
        return false;
    if (!read_sections(input, &header, found, error))
        return false;
    return objects_check_all(&found->objects, threads, error);
}

static bool read_cameras(fcull_scene *scene, const char *file, fcull_text text,
                         const fcull_load_options *options, fcull_error *error)
{
    char name[sizeof error->message];
    snprintf(name, sizeof name, "%s(CAMS)", file);
    json_outline outline;
    bool ok = json_outline_read(&outline, json_open(name, text, error), 1);
    if (ok && (outline.is_gltf || outline.object_count))
        ok = fail(error, "%s: damaged: the section holds more than cameras", name);
    if (ok)
        ok = json_scene_read(scene, &outline, options);
    json_outline_free(&outline);
    return ok;
}

bool binary_scene_read(fcull_scene *scene, input_file *input, const fcull_load_options *options,
                       fcull_error *error)
{
    const char *name = input->name;
    const bool was_empty = !scene->objects.count;
    contents found = {0};
    bool ok = read_contents(input, options->threads, &found, error);
    if (ok && found.objects.count)
        ok = objects_join(&scene->objects, &found.objects, error);
    objects_free(&found.objects);
    if (!ok)
        return fail_within(error, "%s", name);
    if (was_empty && scene->objects.count) {
        /* Joining to an empty scene copied nothing, so its columns point into the input. */
        scene->file = *input;
        *input = (input_file){.name = name};
    }
    if (!found.cameras.bytes)
        return true;
    return read_cameras(scene, name, found.cameras, options, error);
}
