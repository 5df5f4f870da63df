/* The text has been checked and lies between braces, so nothing here looks for faults or for the
 * end. Each read_ function returns the end of what it read, or NULL to give up. */
#include "text/json_tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "text/numbers.h"

struct json_tree {
    cJSON nodes[256];
    char strings[4096];
    size_t node_count, string_bytes;
    cJSON *large; /* the last value that was left to cJSON */
};

static const char *read_string(json_tree *tree, const char *at, char **string)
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

/* Divides an integer that may not fit a double by a power of ten that does. The rounded quotient is
 * corrected by its remainder, which fma gives exactly. Returns false if the result is too near a
 * tie between two doubles to be sure of rounding as strtod does. */
static bool divide_long_integer(uint64_t integer, double power, double *quotient)
{
    const double high = (double)integer, low = (double)(int64_t)(integer - (uint64_t)high);
    const double rough = high / power;
    const double correction = (fma(-rough, power, high) + low) / power;
    const double doubt = correction * 1e-9; /* far more than its two roundings can be off */
    *quotient = rough + (correction - doubt);
    return *quotient == rough + (correction + doubt);
}

/* Gives the same bits as strtod, which is several times slower. */
static const char *read_number(const char *start, double *number)
{
    enum { DOUBLE_DIGITS = 15, INTEGER_DIGITS = 19 }; /* that each is sure to hold */
    static const double signs[] = {1, -1};
    const bool negative = *start == '-';
    uint64_t digits = 0;
    const char *point = append_digits(start + negative, &digits);
    const char *end = *point == '.' ? append_digits(point + 1, &digits) : point;
    const size_t decimals = end > point ? (size_t)(end - point) - 1 : 0;
    const size_t length = (size_t)(point - start) - negative + decimals;
    const bool has_exponent = *end == 'e' || *end == 'E';
    if (!has_exponent && length <= DOUBLE_DIGITS) { /* both are exact, so this rounds once */
        *number = signs[negative] * (double)(int64_t)digits / POWERS_OF_TEN[decimals];
        return end;
    }
    if (!has_exponent && length <= INTEGER_DIGITS &&
        divide_long_integer(digits, POWERS_OF_TEN[decimals], number)) {
        *number *= signs[negative];
        return end;
    }
    /* Under a locale with a decimal comma, strtod would end somewhere else. */
    while (*end == 'e' || *end == 'E' || *end == '+' || *end == '-' || (*end >= '0' && *end <= '9'))
        end++;
    char *parsed_end = NULL;
    *number = strtod(start, &parsed_end);
    return parsed_end == end ? end : NULL;
}

static cJSON *add_node(json_tree *tree)
{
    if (tree->node_count == COUNT_OF(tree->nodes))
        return NULL;
    cJSON *node = &tree->nodes[tree->node_count++];
    *node = (cJSON){0};
    return node;
}

/* MAX_JSON_DEPTH bounds the recursion. */
static const char *read_value(json_tree *tree, const char *at, cJSON *node)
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
    for (at = json_next_token(at + 1); *at != ']' && *at != '}'; at = json_next_token(at)) {
        cJSON *child = *link = add_node(tree);
        if (!child)
            return NULL;
        link = &child->next;
        if (node->type == cJSON_Object)
            at = read_string(tree, at, &child->string);
        if (at)
            at = read_value(tree, json_next_token(at), child);
        if (!at)
            return NULL;
    }
    return at + 1;
}

/* Returns NULL, without moving, if the value is not an object, does not fit, or has an escape. */
static const cJSON *parse_small(json_cursor *cursor, json_tree *tree)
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

json_tree *json_tree_create(void)
{
    json_tree *tree = allocate_bytes(sizeof *tree);
    if (tree)
        tree->large = NULL;
    return tree;
}

const cJSON *json_tree_parse(json_tree *tree, json_cursor *cursor)
{
    const cJSON *small = parse_small(cursor, tree);
    if (small)
        return small;
    cJSON_Delete(tree->large);
    tree->large = json_parse(cursor);
    return tree->large;
}

void json_tree_free(json_tree *tree)
{
    if (tree)
        cJSON_Delete(tree->large);
    release(tree);
}
