/* The SVG page and the colours that every picture shares. */
#ifndef FCULL_TOOL_PRINT_SVG_H
#define FCULL_TOOL_PRINT_SVG_H

#include <stdio.h>

#include "base/text.h"

/* AUTO is light, and turns dark in a viewer that prefers dark and knows media queries. */
typedef enum { THEME_AUTO, THEME_LIGHT, THEME_DARK } svg_theme;

/* A colour by its purpose. The theme gives its value. */
typedef enum {
    INK_CULLED,
    INK_CROSSING,
    INK_INSIDE,
    INK_NAMED,
    INK_DROPPED,
    INK_EXTRA,
    INK_FRUSTUM,
    INK_TREE,
    INK_TEXT,
    INK_FAINT,
    INK_BORDER,
    INK_PANEL,
    INK_PAGE,
    INK_COUNT,
} ink;

typedef struct {
    FILE *out;
    svg_theme theme;
    int width, height; /* in pixels */
} svg_page;

/* Opens the document. Follow it with any definitions, and then with the background. */
void svg_begin(const svg_page *page);
void svg_draw_background(const svg_page *page);
void svg_end(const svg_page *page);

/* Opens a group that fills with the ink, and in which `currentColor` is the ink. `attributes` are
 * added to it, and may be "". */
void svg_begin_group(const svg_page *page, ink colour, const char *attributes);
void svg_end_group(const svg_page *page);

/* Writes users' text, escaped. Past `longest` bytes it is cut, and ends in an ellipsis. */
void svg_write_name(const svg_page *page, fcull_text name, size_t longest);

#endif
