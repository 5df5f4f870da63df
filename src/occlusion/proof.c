#include "occlusion/proof.h"

static void name_blocker(fcull_sighting *report, uint32_t object)
{
    for (size_t i = 0; i < report->blocker_count; i++) {
        if (report->blockers[i] == object)
            return;
    }
    if (report->blocker_count < FCULL_MAX_NAMED_BLOCKERS)
        report->blockers[report->blocker_count++] = object;
    else
        report->has_more_blockers = true;
}

bool proof_cast(proof *attempt, vec3 eye, vec3 point, double start, blocker *found)
{
    const sight_line line = {.from = eye,
                             .along = vec3_sub(point, eye),
                             .start = start,
                             .end = 1 - DEPTH_MARGIN,
                             .ignored = attempt->target};
    line_state state = LINE_CLEAR;
    if (start >= 0 && start < line.end)
        state = find_blocker(attempt->world, attempt->from, &line, &attempt->hint, found);
    if (state == LINE_CLEAR) {
        attempt->has_clear_line = true;
        attempt->clear_line = line;
    }
    if (state == LINE_BLOCKED && attempt->report)
        name_blocker(attempt->report, found->object);
    return state == LINE_BLOCKED;
}
