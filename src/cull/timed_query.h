/* Adds time to any culler. The culler itself sees only frusta and bounds for all time. */
#ifndef FCULL_CULL_TIMED_QUERY_H
#define FCULL_CULL_TIMED_QUERY_H

#include "fcull.h"

/* Working memory, which a scratch gets when it first meets a view with time or parts. */
typedef struct timed_scratch timed_scratch;

/* Accepts NULL. */
void timed_scratch_free(timed_scratch *timed);

/* Answers a request through `type->query`. That is asked about each part of a view that has parts,
 * and the moving objects that it keeps are judged again by where they are at the time. */
bool timed_query(const fcull_culler_type *type, void *state, const fcull_scene *scene,
                 const fcull_request *request, timed_scratch **timed, fcull_error *error);

#endif
