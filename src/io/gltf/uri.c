#include "io/gltf/uri.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/memory.h"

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
    return strncasecmp(uri, "data:", 5) == 0;
}

static int base64_digit(unsigned char c)
{
    return c >= 'A' && c <= 'Z'   ? c - 'A'
           : c >= 'a' && c <= 'z' ? c - 'a' + 26
           : c >= '0' && c <= '9' ? c - '0' + 52
           : c == '+'             ? 62
           : c == '/'             ? 63
                                  : -1;
}

bool uri_decode_data(const char *uri, input_file *content, fcull_error *error)
{
    static const char mark[] = ";base64,";
    const char *at = strcasestr(uri, mark);
    if (!at)
        return fail(error, "a data URI must be base64");
    at += strlen(mark);
    content->bytes = allocate_bytes(strlen(at) / 4 * 3 + 3);
    if (!content->bytes)
        return fail_memory(error);
    for (unsigned bits = 0, held = 0; *at;) {
        const unsigned char c = take_byte(&at);
        const int digit = base64_digit(c);
        if (digit < 0 && (c == '=' || isspace(c)))
            continue;
        if (digit < 0)
            return fail(error, "the data URI is not valid base64");
        bits = (bits & 0xFF) << 6 | (unsigned)digit;
        held += 6;
        if (held >= 8) {
            held -= 8;
            content->bytes[content->size++] = (char)(bits >> held & 0xFF);
        }
    }
    return true;
}

static bool check_local(const char *uri, const char *base, fcull_error *error)
{
    if (uri[strcspn(uri, ":/")] == ':' || strncmp(uri, "//", 2) == 0 || strstr(uri, "%00"))
        return fail(error, "\"%.200s\" is not a local path, and nothing is ever fetched", uri);
    return base || fail(error,
                        "\"%.200s\" is needed, but a scene from standard input or memory has no "
                        "folder to look in; give the file's path, or use a .glb",
                        uri);
}

char *uri_to_path(const char *uri, const char *base, fcull_error *error)
{
    if (!check_local(uri, base, error))
        return NULL;
    /* A bare name gets "./", lest "-" be taken for standard input. */
    base = strchr(base, '/') ? base : "./";
    const size_t folder = *uri == '/' ? 0 : (size_t)(strrchr(base, '/') + 1 - base);
    char *path = allocate_zeroed(folder + strlen(uri) + 1, 1);
    if (!path) {
        (void)fail_memory(error);
        return NULL;
    }
    for (char *out = mempcpy(path, base, folder); *uri; out++) {
        const unsigned char c = take_byte(&uri);
        *out = (char)(c == '\\' ? '/' : c); /* as exporters on Windows write it */
    }
    return path;
}
