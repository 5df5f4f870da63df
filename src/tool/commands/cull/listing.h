/* The visible sets, as `cull` prints them. */
#ifndef FCULL_TOOL_COMMANDS_CULL_LISTING_H
#define FCULL_TOOL_COMMANDS_CULL_LISTING_H

#include "cull/ordered.h"
#include "tool/analysis/selection.h"

/* What one camera, or one group of cameras, sees. */
typedef struct {
    size_t number;
    fcull_text name;
    const uint32_t *members; /* ascending, if the format lists them */
    size_t count;
    uint64_t digest;          /* if the format has digests */
    const string_list *names; /* of the members: ids or assets */
    char line_end;
} listing_record;

enum {
    FORMAT_LISTS_MEMBERS = 1,
    FORMAT_HAS_DIGESTS = 2,
    FORMAT_MERGES_CAMERAS = 4,
    FORMAT_HAS_PLAIN_LINES = 8, /* which may end in NUL instead */
    FORMAT_CONCATENATES = 16,   /* so it can be sharded */
    FORMAT_NUMBERS_OBJECTS = 32,
};

typedef struct {
    const char *name;
    unsigned traits;
    void (*write_header)(FILE *out, size_t objects); /* may be NULL */
    void (*write_record)(piece *text, const listing_record *record);
    const char *footer;
} listing_format;

enum { LISTING_FORMAT_COUNT = 7 };
extern const listing_format LISTING_FORMATS[LISTING_FORMAT_COUNT]; /* the default first */

typedef struct {
    const listing_format *format;
    bool assets, groups, invert;
    bool nul_lines;
    bool omit_header;
    unsigned threads;
    progress progress;
} listing_options;

bool listing_write(FILE *out, const selection *chosen, const fcull_index *index,
                   const listing_options *options, fcull_error *error);

#endif
