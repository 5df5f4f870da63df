#include "io/gltf/glb.h"

#include <endian.h>

#include "base/memory.h"
#include "base/text.h"

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, CHUNK_ALIGNMENT = 4 };

static uint32_t word_at(const char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

bool is_glb_scene(const input_file *input)
{
    return input->size >= 4 && memcmp(input->bytes, "glTF", 4) == 0;
}

/* Finds the first JSON chunk and the first BIN chunk, and skips any others. */
static bool find_chunks(const input_file *input, fcull_text *json, fcull_text *binary,
                        fcull_error *error)
{
    const char *bytes = input->bytes;
    if (input->size >= GLB_HEADER_SIZE && word_at(bytes + 4) != 2)
        return fail(error, "GLB version %u; only version 2 is read", word_at(bytes + 4));
    if (input->size < GLB_HEADER_SIZE || word_at(bytes + 8) > input->size)
        return fail(error, "the file is shorter than its header says; is it truncated?");
    const size_t size = word_at(bytes + 8);
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= size;) {
        const fcull_text chunk = {bytes + at + CHUNK_HEADER_SIZE, word_at(bytes + at)};
        if (chunk.length > size - at - CHUNK_HEADER_SIZE)
            return fail(error, "the chunk at byte %zu runs past the end of the file", at);
        if (!json->bytes && memcmp(bytes + at + 4, "JSON", 4) == 0)
            *json = chunk;
        else if (!binary->bytes && memcmp(bytes + at + 4, "BIN\0", 4) == 0)
            *binary = chunk;
        at += CHUNK_HEADER_SIZE + chunk.length;
    }
    if (!json->bytes)
        return fail(error, "the file has no JSON chunk");
    return true;
}

bool glb_split(const input_file *input, glb_parts *parts, fcull_error *error)
{
    *parts = (glb_parts){0};
    if (!find_chunks(input, &parts->json_chunk, &parts->binary, error))
        return fail_within(error, "%s", input->name);
    /* Some exporters pad with zeros in place of spaces, or start with a byte-order mark. */
    input_file chunk = {.name = input->name,
                        .bytes = (char *)parts->json_chunk.bytes,
                        .size = parts->json_chunk.length};
    while (chunk.size && (!chunk.bytes[chunk.size - 1] || chunk.bytes[chunk.size - 1] == ' '))
        chunk.size--;
    return input_text(&chunk, &parts->json, error);
}

static void write_word(size_t value, FILE *out)
{
    const uint32_t word = htole32((uint32_t)value);
    fwrite(&word, sizeof word, 1, out);
}

bool glb_write_edited(const input_file *input, const glb_parts *parts, const json_edits *edits,
                      FILE *out, fcull_error *error)
{
    const char *start = input->bytes;
    const fcull_text chunk = parts->json_chunk;
    const size_t before = (size_t)(chunk.bytes - start) - CHUNK_HEADER_SIZE;
    const size_t after = word_at(start + 8) - before - CHUNK_HEADER_SIZE - chunk.length;
    const size_t length = json_edits_length(edits, parts->json);
    const size_t padded = divide_up(length, CHUNK_ALIGNMENT) * CHUNK_ALIGNMENT;
    const uint64_t total = (uint64_t)before + CHUNK_HEADER_SIZE + padded + after;
    if (total > UINT32_MAX)
        return fail(error, "the GLB would pass its limit of 4 GiB");
    fwrite(start, 1, 8, out); /* the magic and the version */
    write_word((size_t)total, out);
    fwrite(start + GLB_HEADER_SIZE, 1, before - GLB_HEADER_SIZE, out);
    write_word(padded, out);
    fputs("JSON", out);
    json_edits_write(edits, parts->json, out);
    fwrite("   ", 1, padded - length, out);
    fwrite(chunk.bytes + chunk.length, 1, after, out);
    return true;
}
