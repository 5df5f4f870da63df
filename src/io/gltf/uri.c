#include "io/gltf/uri.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

/* Takes one byte, which may be percent-encoded. A stray % stands for itself. */
static unsigned char take_byte(const char **at)
{
    const char *text = (*at)++;
    if (text[0] != '%' || !isxdigit((unsigned char)text[1]) || !isxdigit((unsigned char)text[2]))
        return (unsigned char)text[0];
    *at += 2;
    return (unsigned char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
}

bool uri_is_data(const char *uri)
{
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
}

enum { NOT_A_DIGIT = 64 };

/* Decodes groups of four plain digits, which are nearly all of any data URI. Returns where it
 * stopped. */
static const char *decode_groups(const uint8_t value_of[256], const char *text, const char *end,
                                 input_file *content)
{
    const unsigned char *at = (const unsigned char *)text;
    char *out = content->bytes + content->size;
    for (size_t groups = (size_t)(end - text) / 4; groups; groups--, at += 4, out += 3) {
        const unsigned a = value_of[at[0]], b = value_of[at[1]];
        const unsigned c = value_of[at[2]], d = value_of[at[3]];
        if ((a | b | c | d) & NOT_A_DIGIT)
            break;
        out[0] = (char)(a << 2 | b >> 4);
        out[1] = (char)(b << 4 | c >> 2);
        out[2] = (char)(c << 6 | d);
    }
    content->size = (size_t)(out - content->bytes);
    return (const char *)at;
}

bool uri_decode_data(const char *uri, input_file *content, fcull_error *error)
{
    static const char mark[] = ";base64,";
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t value_of[256];
    memset(value_of, NOT_A_DIGIT, sizeof value_of);
    for (uint8_t i = 0; digits[i]; i++)
        value_of[(unsigned char)digits[i]] = i;

    const char *at = strcasestr(uri, mark);
    if (!at)
        return fail(error, "a data URI must be base64");
    at += strlen(mark);
    const size_t length = strlen(at);
    content->bytes = allocate_bytes(length / 4 * 3 + 3);
    if (!content->bytes)
        return fail_memory(error);
    at = decode_groups(value_of, at, at + length, content);

    /* The rest may hold padding, white space and percent-escapes. */
    unsigned bits = 0, bit_count = 0;
    while (*at) {
        const unsigned char c = take_byte(&at);
        if (c == '=' || isspace(c))
            continue;
        if (value_of[c] == NOT_A_DIGIT)
            return fail(error, "the data URI is not valid base64");
        bits = (bits & 0xFF) << 6 | value_of[c];
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            content->bytes[content->size++] = (char)(bits >> bit_count & 0xFF);
        }
    }
    return true;
}

/* Sets `*real` to a copy of the path with every link followed, or to NULL with the cause in errno.
 * Fails only without memory. */
static bool real_path(const char *path, char **real, fcull_error *error)
{
    char resolved[PATH_MAX];
    *real = NULL;
    if (!realpath(path, resolved))
        return errno != ENOMEM || fail_memory(error);
    *real = text_copy(text_of(resolved));
    return *real || fail_memory(error);
}

/* Both paths must be real. A folder counts as within itself. */
static bool is_within(const char *path, const char *folder)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

/* Leaves `*folder` NULL for a stream that only has a path, such as /dev/stdin or /dev/fd/63. */
static bool find_model_folder(const char *path, char **folder, fcull_error *error)
{
    const char *slash = strrchr(path, '/');
    char *written =
        text_copy(slash ? (fcull_text){path, (size_t)(slash + 1 - path)} : text_of("."));
    if (!written)
        return fail_memory(error);
    const bool ok = real_path(written, folder, error);
    release(written);
    if (*folder && (strcmp(*folder, "/dev") == 0 || is_within(*folder, "/dev/fd") ||
                    is_within(*folder, "/proc"))) {
        release(*folder);
        *folder = NULL;
    }
    return ok;
}

static bool find_root(const char *root, char **folder, fcull_error *error)
{
    struct stat status;
    if (!real_path(root, folder, error))
        return false;
    if (!*folder || stat(*folder, &status) != 0 || !S_ISDIR(status.st_mode))
        return fail(error, "--root needs a folder, and \"%.200s\" is not one", root);
    return true;
}

bool uri_folders_find(uri_folders *folders, const char *path, const char *root, fcull_error *error)
{
    if (path && !find_model_folder(path, &folders->base, error))
        return false;
    if (root && !find_root(root, &folders->root, error))
        return false;
    if (!folders->base)
        folders->base = folders->root;
    if (!folders->root)
        folders->root = folders->base;
    return true;
}

void uri_folders_free(uri_folders *folders)
{
    if (folders->root != folders->base)
        release(folders->root);
    release(folders->base);
}

/* The part of the URI that is a local path, or NULL if it names anything else. */
static const char *local_part(const char *uri)
{
    static const char *const file_prefixes[] = {"file:///", "file://localhost/"};
    if (strstr(uri, "%00"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(file_prefixes); i++) {
        const size_t length = strlen(file_prefixes[i]);
        if (strncasecmp(uri, file_prefixes[i], length) == 0)
            return uri + length - 1;
    }
    const bool has_scheme = uri[strcspn(uri, ":/")] == ':';
    const bool has_host = strncmp(uri, "//", 2) == 0;
    return has_scheme || has_host ? NULL : uri;
}

/* `out` needs as much room as `uri` has. */
static void decode_path(const char *uri, char *out)
{
    while (*uri) {
        const unsigned char c = take_byte(&uri);
        *out++ = (char)(c == '\\' ? '/' : c); /* exporters on Windows write backslashes */
    }
    *out = '\0';
}

/* Removes the last component of an absolute path, but never its first slash. */
static void go_up(char *path)
{
    char *slash = strrchr(path, '/');
    slash[slash == path] = '\0';
}

/* The absolute path that a local URI spells, to release; or NULL without memory. "." and ".." are
 * resolved in the text, as URIs require, so they cannot probe for folders outside the root. */
static char *spelled_path(const char *base, const char *uri)
{
    const size_t size = strlen(base) + strlen(uri) + 2;
    char *path = allocate_zeroed(2, size);
    if (!path)
        return NULL;
    char *decoded = path + size;
    decode_path(uri, decoded);
    char *end = stpcpy(path, *decoded == '/' ? "/" : base);
    char *rest;
    for (char *name = strtok_r(decoded, "/", &rest); name; name = strtok_r(NULL, "/", &rest)) {
        if (strcmp(name, "..") == 0) {
            go_up(path);
            end = path + strlen(path);
        } else if (strcmp(name, ".") != 0) {
            if (end > path + 1)
                *end++ = '/';
            end = stpcpy(end, name);
        }
    }
    return path;
}

/* For a path that leads to no file: whether it leaves the root before it breaks off. A broken link
 * counts as leaving, since it may point anywhere. Shortens `path`. */
static bool breaks_off_outside(char *path, const char *root, bool *outside, fcull_error *error)
{
    struct stat status;
    while (path[1] && lstat(path, &status) != 0)
        go_up(path);
    char *real;
    if (!real_path(path, &real, error))
        return false;
    *outside = !real || !is_within(real, root);
    release(real);
    return true;
}

/* `spelled` may be changed. */
static uri_outcome follow_path(char *spelled, const char *root, const char *uri, char **path,
                               fcull_error *error)
{
    char *real;
    if (!real_path(spelled, &real, error))
        return URI_NOT_FOUND;
    const int cause = errno;
    *path = real;
    if (real && is_within(real, root))
        return URI_FOUND;
    bool outside = true;
    if (!real && !breaks_off_outside(spelled, root, &outside, error))
        return URI_NOT_FOUND;
    if (!outside) {
        errno = cause;
        error_from_errno(error, uri);
        return URI_NOT_FOUND;
    }
    error_set(error, FCULL_BAD_INPUT,
              "\"%.200s\" leads outside the folder that buffers may be read from; to allow it, "
              "give --root a folder that holds it",
              uri);
    return URI_OUTSIDE_ROOT;
}

uri_outcome uri_find_file(const uri_folders *folders, const char *uri, char **path,
                          fcull_error *error)
{
    const char *local = local_part(uri);
    if (!local || strlen(local) >= PATH_MAX) {
        error_set(error, FCULL_BAD_INPUT,
                  "\"%.200s\" is not a local path, and nothing is ever fetched", uri);
        return URI_NOT_FOUND;
    }
    if (!folders->root) {
        error_set(error, FCULL_BAD_INPUT,
                  "\"%.200s\" cannot be read, since a scene from standard input or memory has no "
                  "folder to look in; give the file's path or --root, or use a .glb",
                  uri);
        return URI_OUTSIDE_ROOT;
    }
    char *spelled = spelled_path(folders->base, local);
    if (!spelled) {
        (void)fail_memory(error);
        return URI_NOT_FOUND;
    }
    const uri_outcome outcome = follow_path(spelled, folders->root, uri, path, error);
    release(spelled);
    return outcome;
}

bool uri_is_relative(const char *uri)
{
    return local_part(uri) == uri && *uri && *uri != '/' && *uri != '\\';
}

char *uri_as_path(const char *model_path, const char *uri)
{
    const char *local = local_part(uri);
    if (!local)
        return text_copy(text_of(uri));
    const char *slash = strrchr(model_path, '/');
    const size_t folder_length =
        slash && uri_is_relative(uri) ? (size_t)(slash + 1 - model_path) : 0;
    char *path = allocate_bytes(folder_length + strlen(local) + 1);
    if (!path)
        return NULL;
    memcpy(path, model_path, folder_length);
    decode_path(local, path + folder_length);
    return path;
}

char *uri_between_folders(const char *from, const char *to)
{
    /* A step up takes 3 bytes for at least 2 of `from`, and an escape 3 for 1 of `to`. */
    char *uri = allocate_bytes(3 * (strlen(from) + strlen(to)) + 2);
    char *common = text_copy(text_of(from));
    if (!uri || !common) {
        release(uri);
        release(common);
        return NULL;
    }
    char *end = uri;
    for (; !is_within(to, common); go_up(common))
        end = stpcpy(end, "../");
    const char *rest = to + strlen(common);
    release(common);
    rest += *rest == '/';
    for (const unsigned char *at = (const unsigned char *)rest; *at; at++) {
        const bool is_plain = *at < 0x80 && (isalnum(*at) || strchr("/-._~", *at));
        end += sprintf(end, is_plain ? "%c" : "%%%02X", *at);
    }
    stpcpy(end, *rest ? "/" : "");
    return uri;
}
