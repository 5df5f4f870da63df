#include "tool/analysis/glob_set.h"

#include <fnmatch.h>

#include "base/error.h"
#include "base/memory.h"

enum { LONGEST_ANCHOR = 31 }; /* so that each length has a bit */

struct glob {
    const char *pattern;
    size_t previous; /* in its chain */
    bool matched;
};

struct glob_chain {
    size_t last, length;
};

static size_t chain_length(const glob_set *set, fcull_text anchor)
{
    const uint32_t number = string_set_find(&set->anchors, anchor);
    return number == STRING_ABSENT ? 0 : set->chains[number].length;
}

/* Passes the wildcard at `at`. Brackets and escapes are not parsed, but passed up to the last. */
static const char *after_wildcard(const char *at)
{
    if (*at == '*' || *at == '?')
        return at + 1;
    const char *end = at + strlen(at);
    while (!strchr("[]\\", end[-1]))
        end--;
    return end;
}

/* Of the pattern's stretches of plain text, the one that the fewest globs are filed under, and then
 * the longest. It is empty if there is none. */
static fcull_text choose_anchor(const glob_set *set, const char *at)
{
    fcull_text best = {"", 0};
    size_t best_chain = SIZE_MAX;
    for (;; at = after_wildcard(at)) {
        const size_t plain = strcspn(at, "*?[\\");
        const size_t length = min_size(plain, LONGEST_ANCHOR);
        at += plain;
        const fcull_text anchor = {at - length, length}; /* names mostly differ at their ends */
        const size_t chain = chain_length(set, anchor);
        const bool better = chain == best_chain ? length > best.length : chain < best_chain;
        if (length && better) {
            best = anchor;
            best_chain = chain;
        }
        if (!*at)
            return best;
    }
}

bool glob_set_add(glob_set *set, const char *pattern, fcull_error *error)
{
    const size_t anchor_count = set->anchors.list.count;
    if (!RESERVE(set->globs, set->capacity, set->count + 1) ||
        !RESERVE(set->chains, set->chain_capacity, anchor_count + 1))
        return fail_memory(error);
    const fcull_text anchor = choose_anchor(set, pattern);
    uint32_t number;
    if (!string_set_intern(&set->anchors, anchor, &number, error))
        return false;
    struct glob_chain *chain = &set->chains[number];
    if (number == anchor_count)
        *chain = (struct glob_chain){0};
    set->globs[set->count] = (struct glob){.pattern = pattern, .previous = chain->last};
    chain->last = set->count++;
    chain->length++;
    set->anchor_lengths |= (uint32_t)1 << anchor.length;
    return true;
}

/* Tries the globs that are filed under `anchor`, and sets `matched` if one matches. */
static void try_chain(glob_set *set, fcull_text anchor, const char *name, bool *matched)
{
    const uint32_t number = string_set_find(&set->anchors, anchor);
    if (number == STRING_ABSENT)
        return;
    struct glob *glob = &set->globs[set->chains[number].last];
    for (size_t left = set->chains[number].length; left > 0; left--) {
        const bool could_tell_more = !*matched || !glob->matched;
        if (could_tell_more && fnmatch(glob->pattern, name, 0) == 0)
            *matched = glob->matched = true;
        glob = &set->globs[glob->previous];
    }
}

bool glob_set_match(glob_set *set, fcull_text name)
{
    char string[NAME_SIZE];
    name = text_cut(name, sizeof string - 1);
    memcpy(string, name.bytes, name.length);
    string[name.length] = '\0';
    bool matched = false;
    try_chain(set, text_of(""), string, &matched);
    for (size_t length = 1; length <= LONGEST_ANCHOR; length++) {
        if (!(set->anchor_lengths >> length & 1))
            continue;
        for (size_t at = 0; at + length <= name.length; at++)
            try_chain(set, (fcull_text){name.bytes + at, length}, string, &matched);
    }
    return matched;
}

const char *glob_set_unmatched(const glob_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        if (!set->globs[i].matched)
            return set->globs[i].pattern;
    }
    return NULL;
}

void glob_set_free(glob_set *set)
{
    release(set->globs);
    release(set->chains);
    string_set_free(&set->anchors);
    *set = (glob_set){0};
}
