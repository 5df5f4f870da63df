/* The text has been checked and lies between braces, so nothing here looks for faults or for the
 * end. Each function returns the end of what it read, or NULL to give up. */
#include "text/json_small.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Passes white space, commas and colons. */
static const char *next_token(const char *at)
{
    while (*at == ',' || *at == ':' || (unsigned char)*at <= ' ')
        at++;
    return at;
}

static const char *read_string(json_small_tree *tree, const char *at, char **string)
{
    char *out = *string = tree->strings + tree->string_bytes;
    const char *const full = tree->strings + sizeof tree->strings - 1;
    for (at++; *at != '"'; at++) {
        if (*at == '\\' || out >= full)
            return NULL;
        *out++ = *at;
    }
    if (out > full)
        return NULL;
    *out++ = '\0';
    tree->string_bytes = (size_t)(out - tree->strings);
    return at + 1;
}

static const char *append_digits(const char *at, uint64_t *digits)
{
    uint64_t value = *digits;
    for (; *at >= '0' && *at <= '9'; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    *digits = value;
    return at;
}

/* A double holds up to 15 digits and their power of ten exactly, so dividing them rounds once and
 * gives the same bits as strtod. */
static const char *read_number(const char *start, double *number)
{
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    static const double signs[] = {1, -1};
    const bool negative = *start == '-';
    uint64_t digits = 0;
    const char *point = append_digits(start + negative, &digits);
    const char *end = *point == '.' ? append_digits(point + 1, &digits) : point;
    const size_t decimals = end > point ? (size_t)(end - point) - 1 : 0;
    const size_t length = (size_t)(point - start) - negative + decimals;
    if (length < COUNT_OF(powers) && *end != 'e' && *end != 'E') {
        *number = signs[negative] * (double)(int64_t)digits / powers[decimals];
        return end;
    }
    /* Under a locale with a decimal comma, strtod would end somewhere else. */
    while (*end == 'e' || *end == 'E' || *end == '+' || *end == '-' || (*end >= '0' && *end <= '9'))
        end++;
    char *parsed_end = NULL;
    *number = strtod(start, &parsed_end);
    return parsed_end == end ? end : NULL;
}

static cJSON *add_node(json_small_tree *tree)
{
    if (tree->node_count == COUNT_OF(tree->nodes))
        return NULL;
    cJSON *node = &tree->nodes[tree->node_count++];
    *node = (cJSON){0};
    return node;
}

/* The number of nodes bounds the recursion. */
static const char *read_value(json_small_tree *tree, const char *at, cJSON *node)
{
    switch (*at) {
    case '"':
        node->type = cJSON_String;
        return read_string(tree, at, &node->valuestring);
    case 't':
        node->type = cJSON_True;
        return at + strlen("true");
    case 'f':
        node->type = cJSON_False;
        return at + strlen("false");
    case 'n':
        node->type = cJSON_NULL;
        return at + strlen("null");
    case '[':
    case '{':
        node->type = *at == '[' ? cJSON_Array : cJSON_Object;
        break;
    default:
        node->type = cJSON_Number;
        return read_number(at, &node->valuedouble);
    }
    cJSON **link = &node->child;
    for (at = next_token(at + 1); *at != ']' && *at != '}'; at = next_token(at)) {
        cJSON *child = *link = add_node(tree);
        if (!child)
            return NULL;
        link = &child->next;
        if (node->type == cJSON_Object)
            at = read_string(tree, at, &child->string);
        if (at)
            at = read_value(tree, next_token(at), child);
        if (!at)
            return NULL;
    }
    return at + 1;
}

const cJSON *json_parse_small(json_cursor *cursor, json_small_tree *tree)
{
    if (json_peek(cursor) != '{')
        return NULL;
    tree->node_count = tree->string_bytes = 0;
    cJSON *root = add_node(tree);
    const char *end = read_value(tree, cursor->at, root);
    if (!end)
        return NULL;
    cursor->at = end;
    return root;
}
