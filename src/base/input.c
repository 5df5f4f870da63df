#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"

static bool read_stream(input_file *input, int descriptor, fcull_error *error)
{
    enum { READ_SIZE = 1 << 16 };
    size_t capacity = 0;
    for (;;) {
        if (!RESERVE(input->bytes, capacity, input->size + READ_SIZE))
            return fail_memory(error);
        const ssize_t got = read(descriptor, input->bytes + input->size, capacity - input->size);
        if (got == 0)
            return true;
        if (got > 0)
            input->size += (size_t)got;
        else if (errno != EINTR)
            return fail_errno(error, input->name);
    }
}

static bool map_or_read(input_file *input, int descriptor, fcull_error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_errno(error, input->name);
    if (!S_ISREG(status.st_mode) || status.st_size == 0 || lseek(descriptor, 0, SEEK_CUR) != 0)
        return read_stream(input, descriptor, error);
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return fail_errno(error, input->name);
    *input = (input_file){input->name, bytes, (size_t)status.st_size, true};
    return true;
}

bool input_open(input_file *input, const char *path, fcull_error *error)
{
    const bool standard = strcmp(path, "-") == 0;
    *input = (input_file){.name = standard ? "standard input" : path};
    const int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_errno(error, path);
    const bool ok = map_or_read(input, descriptor, error);
    if (!standard)
        close(descriptor);
    if (!ok)
        input_close(input);
    return ok;
}

bool input_copy(input_file *input, const char *name, const void *data, size_t size,
                fcull_error *error)
{
    /* Not rounded up, so that sanitizers see any read past the end. */
    *input = (input_file){name, allocate_bytes(size), size, false};
    if (!input->bytes)
        return fail_memory(error);
    if (size)
        memcpy(input->bytes, data, size);
    return true;
}

void input_close(input_file *input)
{
    if (input->mapped)
        munmap(input->bytes, input->size);
    else
        release(input->bytes);
    *input = (input_file){.name = input->name};
}

static bool starts_with(const input_file *input, const char *prefix, size_t length)
{
    return input->size >= length && memcmp(input->bytes, prefix, length) == 0;
}

static const char *wide_encoding(const input_file *input)
{
    if (starts_with(input, "\xFF\xFE\0\0", 4) || starts_with(input, "\0\0\xFE\xFF", 4))
        return "UTF-32";
    if (starts_with(input, "\xFF\xFE", 2) || starts_with(input, "\xFE\xFF", 2))
        return "UTF-16";
    const char *at = input->bytes;
    if (input->size >= 4 && at[0] && !at[1] && at[2] && !at[3])
        return "UTF-16LE";
    if (input->size >= 4 && !at[0] && at[1] && !at[2] && at[3])
        return "UTF-16BE";
    return NULL;
}

bool input_text(const input_file *input, fcull_text *text, fcull_error *error)
{
    const char *encoding = wide_encoding(input);
    if (encoding)
        return fail(error, "%s: the file is %s; convert it with: iconv -f %s -t UTF-8", input->name,
                    encoding, encoding);
    if (starts_with(input, "\x1F\x8B", 2))
        return fail(error, "%s: the file is compressed; pipe it through gzip -dc", input->name);
    const size_t mark = starts_with(input, "\xEF\xBB\xBF", 3) ? 3 : 0;
    *text = (fcull_text){input->bytes + mark, input->size - mark};
    return true;
}
