/* The batch's writer gets the results in order, whatever the threads do. So this takes the writer's
 * place, gathers runs of frames, and prints each group when it ends. Memory follows the runs. */
#include "tool/commands/cull/ranges.h"

#include <stdlib.h>

#include "base/bitset.h"
#include "base/memory.h"
#include "text/escape.h"
#include "tool/analysis/partition.h"
#include "tool/analysis/statistics.h"

typedef struct {
    uint32_t group, number, camera;
} numbered_camera;

/* A member's runs form a ring, so that its last leads to its first. */
typedef struct {
    uint32_t first, last;
    size_t next;
} run;

struct range_printer {
    FILE *out;
    const string_list *names;
    char line_end;
    partition groups;
    numbered_camera *order; /* by group, then by number */
    uint32_t *cameras;      /* likewise */
    size_t count;

    size_t done;           /* cameras */
    bool has_count;        /* of the next camera's members; they are being read */
    uint32_t members_left; /* of those */

    /* Of the group so far. */
    bitset seen;
    size_t *last_run; /* for each member that is seen */
    run *runs;
    size_t run_count, run_capacity;
    uint32_t *list;
};

static int compare_cameras(const void *a, const void *b)
{
    const numbered_camera *first = a, *second = b;
    const int by_group = compare_sizes(first->group, second->group);
    return by_group ? by_group : compare_sizes(first->number, second->number);
}

static bool order_cameras(range_printer *printer, const selection *chosen, fcull_error *error)
{
    uint32_t *numbers = printer->cameras; /* until they are sorted */
    if (!partition_groups(&printer->groups, chosen, error) ||
        !number_in_groups(chosen, numbers, error))
        return false;
    for (size_t i = 0; i < chosen->count; i++)
        printer->order[i] = (numbered_camera){.group = printer->groups.class_of[i],
                                              .number = numbers[i],
                                              .camera = chosen->cameras[i]};
    qsort(printer->order, chosen->count, sizeof *printer->order, compare_cameras);
    for (size_t i = 0; i < chosen->count; i++)
        printer->cameras[i] = printer->order[i].camera;
    return true;
}

static bool prepare(range_printer *printer, const selection *chosen, fcull_error *error)
{
    const size_t members = printer->names->count;
    printer->order = allocate(chosen->count, sizeof *printer->order);
    printer->cameras = allocate(chosen->count, sizeof *printer->cameras);
    printer->last_run = allocate(members, sizeof *printer->last_run);
    printer->list = allocate(members + BITSET_DRAIN_OVERRUN, sizeof *printer->list);
    if (!printer->order || !printer->cameras || !printer->last_run || !printer->list ||
        !bitset_create(&printer->seen, members))
        return fail_memory(error);
    return order_cameras(printer, chosen, error);
}

range_printer *ranges_open(FILE *out, const selection *chosen, const string_list *names,
                           char line_end, fcull_error *error)
{
    range_printer *printer = allocate(1, sizeof *printer);
    if (!printer) {
        (void)fail_memory(error);
        return NULL;
    }
    *printer =
        (range_printer){.out = out, .names = names, .line_end = line_end, .count = chosen->count};
    if (prepare(printer, chosen, error))
        return printer;
    ranges_close(printer);
    return NULL;
}

static bool note_member(range_printer *printer, uint32_t member, uint32_t number)
{
    run *last =
        bitset_has(&printer->seen, member) ? &printer->runs[printer->last_run[member]] : NULL;
    if (last && number <= last->last + 1) {
        last->last = number;
        return true;
    }
    const size_t added = printer->run_count;
    const size_t first = last ? last->next : added;
    if (last)
        last->next = added;
    if (!RESERVE(printer->runs, printer->run_capacity, added + 1))
        return false;
    printer->runs[printer->run_count++] = (run){.first = number, .last = number, .next = first};
    printer->last_run[member] = added;
    bitset_add(&printer->seen, member);
    return true;
}

static void print_member(const range_printer *printer, fcull_text group, uint32_t member)
{
    FILE *out = printer->out;
    put_text(out, group);
    putc_unlocked('\t', out);
    put_text(out, string_at(printer->names, member));
    putc_unlocked('\t', out);
    const run *last = &printer->runs[printer->last_run[member]], *at = last;
    do {
        at = &printer->runs[at->next];
        char digits[NUMBER_TEXT_SIZE];
        put_text(out, decimal_text(digits, at->first));
        if (at->last != at->first) {
            putc_unlocked('-', out);
            put_text(out, decimal_text(digits, at->last));
        }
        putc_unlocked(at == last ? printer->line_end : ',', out);
    } while (at != last);
}

static void finish_camera(range_printer *printer)
{
    enum { AHEAD = 16 }; /* names are prefetched this many lines early */
    const uint32_t group = printer->order[printer->done++].group;
    printer->has_count = false;
    if (printer->done < printer->count && printer->order[printer->done].group == group)
        return;
    const size_t count = bitset_drain(&printer->seen, printer->list);
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count)
            __builtin_prefetch(string_at(printer->names, printer->list[i + AHEAD]).bytes);
        print_member(printer, string_at(&printer->groups.classes.list, group), printer->list[i]);
    }
    printer->run_count = 0;
}

/* Output is handed over only between reservations, so it comes in whole words. */
static bool take_words(void *context, const char *bytes, size_t size, fcull_error *error)
{
    range_printer *printer = context;
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, bytes + at, sizeof word);
        if (printer->has_count && !note_member(printer, word, printer->order[printer->done].number))
            return fail_memory(error);
        printer->members_left = printer->has_count ? printer->members_left - 1 : word;
        printer->has_count = true;
        if (!printer->members_left)
            finish_camera(printer);
    }
    return true;
}

void ranges_attach(range_printer *printer, fcull_batch *batch)
{
    batch->cameras = printer->cameras;
    batch->writer = (fcull_writer){.write = take_words, .context = printer};
}

void ranges_close(range_printer *printer)
{
    if (!printer)
        return;
    partition_free(&printer->groups);
    release(printer->order);
    release(printer->cameras);
    bitset_free(&printer->seen);
    release(printer->last_run);
    release(printer->runs);
    release(printer->list);
    release(printer);
}
