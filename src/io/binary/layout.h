/* The bytes of a binary scene. fcull-scene(5) is the specification. */
#ifndef FCULL_IO_BINARY_LAYOUT_H
#define FCULL_IO_BINARY_LAYOUT_H

#include "scene/objects.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "columns are used as they are stored");

#define FCS_MAGIC "\211FCS\r\n\032\n"

enum {
    FCS_VERSION = 2,
    FCS_VERSION_WITHOUT_BLOCKERS = 1,
    FCS_ALIGNMENT = 64,
    FCS_CHUNK = 1 << 20, /* bytes per checksum, so that threads can share the checking */
    FCS_HAS_CHECKSUMS = 1,
    FCS_IDS_UNIQUE = 2,
};

typedef struct {
    char magic[8];
    uint32_t version, flags;
    uint64_t body_size; /* everything before the checksums */
    uint32_t object_count, section_count;
} fcs_header;

typedef struct {
    char tag[4];
    uint32_t number_size;
    uint64_t offset, size;
} fcs_section;

_Static_assert(sizeof(fcs_header) == 32 && sizeof(fcs_section) == 24, "no padding");

/* The sections that are not columns are numbered after those that are. */
enum { SECTION_IDS = COLUMN_COUNT, SECTION_ASSETS, SECTION_CAMERAS, SECTION_COUNT };

static const struct {
    char tag[5];
    uint32_t number_size; /* doubles may also be stored in 4 bytes */
} FCS_SECTIONS[SECTION_COUNT] = {
    [COLUMN_KIND] = {"KIND", 1},         [COLUMN_BOX] = {"BBOX", 8},
    [COLUMN_SPHERE] = {"SPHR", 8},       [COLUMN_TRANSFORM] = {"XFRM", 8},
    [COLUMN_PADDING] = {"PADD", 8},      [COLUMN_WEIGHT] = {"WGHT", 8},
    [COLUMN_MIN_DISTANCE] = {"DMIN", 8}, [COLUMN_MAX_DISTANCE] = {"DMAX", 8},
    [COLUMN_LAYERS] = {"LAYR", 4},       [SECTION_IDS] = {"NAME", 4},
    [SECTION_ASSETS] = {"ASET", 4},      [SECTION_CAMERAS] = {"CAMS", 1},
};

#endif
