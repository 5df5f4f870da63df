#include "text/escape.h"

#include "base/text.h"

char *escape_json(char *out, fcull_text text)
{
    *out++ = '"';
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char c = (unsigned char)text.bytes[i];
        if (c < ' ') {
            out += sprintf(out, "\\u%04x", c);
            continue;
        }
        if (c == '"' || c == '\\')
            *out++ = '\\';
        *out++ = (char)c;
    }
    *out++ = '"';
    return out;
}

static bool starts_a_formula(fcull_text text)
{
    size_t at = 0;
    while (at < text.length && text.bytes[at] == ' ')
        at++;
    return at < text.length && strchr("=+-@", text.bytes[at]);
}

char *escape_csv(char *out, fcull_text text)
{
    /* Much of the world's spreadsheets split at semicolons. */
    bool quoted = false;
    for (size_t i = 0; i < text.length; i++)
        quoted |= text.bytes[i] == ',' || text.bytes[i] == ';' || text.bytes[i] == '"';
    if (quoted)
        *out++ = '"';
    if (starts_a_formula(text))
        *out++ = '\'';
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] == '"')
            *out++ = '"';
        *out++ = text.bytes[i];
    }
    if (quoted)
        *out++ = '"';
    return out;
}

/* U+FFFE and U+FFFF are valid UTF-8 that XML forbids. */
static bool is_xml_noncharacter(const char *bytes, size_t available)
{
    return available >= 3 &&
           (!memcmp(bytes, "\xEF\xBF\xBE", 3) || !memcmp(bytes, "\xEF\xBF\xBF", 3));
}

char *escape_xml(char *out, fcull_text text)
{
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.bytes[i];
        if (is_xml_noncharacter(text.bytes + i, text.length - i)) {
            *out++ = '?';
            i += 2;
        } else if (c == '<' || c == '>' || c == '&' || c == '"' || c == '\'') {
            out += sprintf(out, "&#%d;", c);
        } else {
            *out++ = c;
        }
    }
    return out;
}

char *escape_markdown(char *out, fcull_text text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (strchr("\\`*_[]<>|#!&~$", text.bytes[i]))
            *out++ = '\\';
        *out++ = text.bytes[i];
    }
    return out;
}

void write_escaped(FILE *out, escaper *escape, fcull_text text)
{
    char escaped[ESCAPED_SIZE(NAME_SIZE)];
    text = text_cut(text, NAME_SIZE);
    fwrite(escaped, 1, (size_t)(escape(escaped, text) - escaped), out);
}
