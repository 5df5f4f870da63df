/* What each glTF extension means for bounds. */
#ifndef FCULL_IO_GLTF_EXTENSIONS_H
#define FCULL_IO_GLTF_EXTENSIONS_H

#include <cjson/cJSON.h>
#include <stdbool.h>

typedef enum {
    EXTENSION_UNKNOWN,   /* refused if the file requires it, and otherwise ignored */
    EXTENSION_HARMLESS,  /* leaves every vertex where it is */
    EXTENSION_MODELLED,  /* the reader takes it into account */
    EXTENSION_MOVES,     /* may move the element that it stands on, or the nodes that it names */
    EXTENSION_MOVES_ALL, /* may change anything in the scene */
} extension_effect;

extension_effect gltf_extension_effect(const char *name);

/* Whether the reader needs the extension's content. */
bool gltf_extension_matters(const char *name);

/* Whether an element, such as a node or a material, has an extension that may move it. */
bool gltf_has_moving_extension(const cJSON *element);

#endif
