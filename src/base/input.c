#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"

struct input_source {
    int descriptor;
    off_t start;          /* standard input need not be at the start of its file */
    struct stat at_first; /* the file's status when it was opened */
    bool fetched[];       /* for each chunk */
};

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

static bool fail_changed(fcull_error *error)
{
    error_set(error, FCULL_IO, "the file changed while it was being read");
    return false;
}

static bool read_chunk(const input_file *input, size_t chunk, fcull_error *error)
{
    const struct input_source *source = input->source;
    const size_t end = min_size((chunk + 1) * INPUT_CHUNK, input->size);
    for (size_t at = chunk * INPUT_CHUNK; at < end;) {
        const ssize_t got =
            pread(source->descriptor, input->bytes + at, end - at, source->start + (off_t)at);
        if (got == 0)
            return fail_changed(error);
        if (got > 0)
            at += (size_t)got;
        else if (errno != EINTR)
            return fail_errno(error, "reading");
    }
    /* A write sets the time before it changes any byte, so this notices a mixture of versions. */
    struct stat now;
    if (fstat(source->descriptor, &now) != 0)
        return fail_errno(error, "reading");
    if (now.st_size != source->at_first.st_size ||
        now.st_mtim.tv_sec != source->at_first.st_mtim.tv_sec ||
        now.st_mtim.tv_nsec != source->at_first.st_mtim.tv_nsec)
        return fail_changed(error);
    return true;
}

bool input_fetch(const input_file *input, size_t offset, size_t size, fcull_error *error)
{
    if (!input->source)
        return true;
    const size_t end = divide_up(min_size(offset + size, input->size), INPUT_CHUNK);
    for (size_t chunk = offset / INPUT_CHUNK; chunk < end; chunk++) {
        if (input->source->fetched[chunk])
            continue;
        if (!read_chunk(input, chunk, error))
            return false;
        input->source->fetched[chunk] = true;
    }
    return true;
}

static void prefetch_chunk(void *input, size_t begin, size_t end)
{
    input_fetch(input, begin, end - begin, NULL);
}

void input_prefetch(input_file *input, unsigned threads)
{
    if (input->source)
        parallel_for(threads, input->size, INPUT_CHUNK, prefetch_chunk, input);
}

static void close_source(input_file *input)
{
    if (input->source)
        close(input->source->descriptor);
    release(input->source);
    input->source = NULL;
}

bool input_fetch_rest(input_file *input, fcull_error *error)
{
    if (!input_fetch(input, 0, input->size, error))
        return fail_within(error, "%s", input->name);
    close_source(input);
    return true;
}

/* Makes room for the content, and reads the first chunk of a regular file or all of any other.
 * The descriptor passes to input->source if that is set, even on failure. */
static bool start_reading(input_file *input, int descriptor, fcull_error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_errno(error, input->name);
    const off_t start = lseek(descriptor, 0, SEEK_CUR);
    if (!S_ISREG(status.st_mode) || start < 0 || start >= status.st_size)
        return read_stream(input, descriptor, error);

    input->size = (size_t)(status.st_size - start);
    const size_t chunks = divide_up(input->size, INPUT_CHUNK);
    input->bytes = chunks > 1 ? allocate(input->size, 1) : allocate_bytes(input->size);
    if (input->bytes)
        input->source = allocate_zeroed(1, sizeof *input->source + chunks * sizeof(bool));
    if (!input->source)
        return fail_memory(error);
    input->source->descriptor = descriptor;
    input->source->start = start;
    input->source->at_first = status;
    return input_fetch(input, 0, 1, error) || fail_within(error, "%s", input->name);
}

bool input_open_lazily(input_file *input, const char *path, fcull_error *error)
{
    const bool standard = strcmp(path, "-") == 0;
    *input = (input_file){.name = standard ? "standard input" : path};
    const int descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_errno(error, input->name);
    const bool started = start_reading(input, descriptor, error);
    if (!input->source)
        close(descriptor);
    if (!started)
        input_close(input);
    else if (input->size <= INPUT_CHUNK)
        close_source(input);
    return started;
}

bool input_open(input_file *input, const char *path, fcull_error *error)
{
    if (input_open_lazily(input, path, error) && input_fetch_rest(input, error))
        return true;
    input_close(input);
    return false;
}

bool input_copy(input_file *input, const char *name, const void *data, size_t size,
                fcull_error *error)
{
    /* Not rounded up, so that sanitizers see any read past the end. */
    *input = (input_file){.name = name, .bytes = allocate_bytes(size), .size = size};
    if (!input->bytes)
        return fail_memory(error);
    if (size)
        memcpy(input->bytes, data, size);
    return true;
}

void input_close(input_file *input)
{
    close_source(input);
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
