/* The shapes in which `cull` can print its results. */
#ifndef FCULL_TOOL_COMMANDS_CULL_FORMATS_H
#define FCULL_TOOL_COMMANDS_CULL_FORMATS_H

#include <stdio.h>

#include "base/string_list.h"
#include "tool/commands/cull/draw_list.h"

#define NO_VALUE FCULL_UNKNOWN_BYTES

/* A number that is printed beside each member. */
typedef struct {
    const char *heading;    /* in CSV */
    const char *key;        /* of their list in JSON */
    const uint64_t *values; /* by member; NO_VALUE where one has none */
    bool has_total;
} listing_column;

/* What one camera, or one group of cameras, sees. */
typedef struct {
    size_t number;
    fcull_text name;
    const uint32_t *members; /* ascending, if the format lists them */
    size_t count;
    uint64_t digest;              /* if the format has digests */
    const string_list *names;     /* of the members: ids or assets */
    const listing_column *column; /* may be NULL */
    char line_end;
    draw_list *draws; /* the worker's, if the format has draws */
} listing_record;

enum {
    FORMAT_LISTS_MEMBERS = 1,
    FORMAT_HAS_DIGESTS = 2,
    FORMAT_MERGES_CAMERAS = 4,   /* into one record */
    FORMAT_HAS_PLAIN_LINES = 8,  /* which may end in NUL instead */
    FORMAT_CONCATENATES = 16,    /* so it can be sharded */
    FORMAT_NUMBERS_OBJECTS = 32, /* so it cannot list assets */
    FORMAT_HAS_RANGES = 64,      /* its records go to ranges.h, and not to the output */
    FORMAT_TAKES_COLUMN = 128,
    FORMAT_HAS_DRAWS = 256,
};

typedef struct {
    const char *name;
    unsigned traits;
    void (*write_header)(FILE *out, size_t objects, const listing_column *column); /* may be NULL */
    void (*write_record)(fcull_output *text, const listing_record *record);
    const char *footer; /* may be NULL */
} listing_format;

/* The default comes first, and a row without a name ends the table. */
extern const listing_format LISTING_FORMATS[];

#endif
