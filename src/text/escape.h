/* Writes users' text so that it stays text in each output format. */
#ifndef FCULL_TEXT_ESCAPE_H
#define FCULL_TEXT_ESCAPE_H

#include <stdio.h>

#include "base/text.h"

/* An escaper writes at most ESCAPED_SIZE(text.length) bytes at `out` and returns their end. */
typedef char *escaper(char *out, fcull_text text);

#define ESCAPED_SIZE(length) (6 * (length) + 3)

escaper escape_json;     /* with the quotes */
escaper escape_csv;      /* a whole cell, which no spreadsheet takes for a formula */
escaper escape_xml;      /* for content or an attribute in either kind of quotes */
escaper escape_markdown; /* for a paragraph or a table cell */

/* Writes the escaped text, cut to NAME_SIZE bytes. It takes 25 kB of stack, so it is for the
 * program; the library writes through json_writer.h. */
void write_escaped(FILE *out, escaper *escape, fcull_text text);

/* Writes a short text as it is, much sooner than fwrite would. It takes no lock, so no other thread
 * may use the stream meanwhile. */
static inline void put_text(FILE *out, fcull_text text)
{
    for (size_t i = 0; i < text.length; i++)
        putc_unlocked(text.bytes[i], out);
}

#endif
