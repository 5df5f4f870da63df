/* Sorts another culler's mistakes by their likely cause, and says what the pattern suggests. */
#ifndef FCULL_TOOL_COMMANDS_CHECK_CAUSES_H
#define FCULL_TOOL_COMMANDS_CHECK_CAUSES_H

#include "tool/analysis/judgement.h"

typedef enum {
    CAUSE_LEFT_RIGHT,
    CAUSE_BOTTOM_TOP,
    CAUSE_NEAR,
    CAUSE_FAR,
    CAUSE_OTHER_PLANES,
    CAUSE_LAYERS,
    CAUSE_DISTANCES,
    CAUSE_ALWAYS_VISIBLE,
    CAUSE_EMPTY,
    CAUSE_HIDDEN,
    CAUSE_CROSSING,
    CAUSE_INSIDE,
    CAUSE_WHOLE_VIEW,
    CAUSE_COUNT,
} cause;

/* Its name in JSON, and the words that follow a count in the text. */
const char *cause_key(cause which);
const char *cause_phrase(cause which);

/* Of dropped objects, or of extra ones. All zeros is empty. */
typedef struct {
    size_t total;
    size_t of_cause[CAUSE_COUNT];
    size_t one_sided; /* at a side of the picture, in a camera whose opposite side is right */
    size_t crossing;  /* dropped objects that are partly outside the frustum */
} cause_tally;

/* These add one camera's mistakes to a tally. `kept` is the other culler's whole list. */
void tally_drops(cause_tally *tally, const fcull_scene *scene, const fcull_view *view,
                 const mismatch *drops, size_t count, id_list kept);
void tally_extras(cause_tally *tally, const mismatch *extras, size_t count);

void tally_add(cause_tally *sum, const cause_tally *part);

/* Each is a few words to follow "This suggests". */
typedef struct {
    const char *texts[2];
    size_t count;
} hint_list;

hint_list hints_for_drops(const cause_tally *tally);
hint_list hints_for_extras(const cause_tally *tally);

#endif
