/* The readers of each format of saved result. `source` names the file in messages. */
#ifndef FCULL_TOOL_RESULTS_READERS_H
#define FCULL_TOOL_RESULTS_READERS_H

#include "tool/results/pairs.h"

#define SAVE_AS_A_RESULT "save the result with --format tsv, json or jsonl"

bool pairs_from_json(pair_list *pairs, const char *source, fcull_text text, fcull_error *error);

/* `known` holds names that the file is likely to use. They tell a spreadsheet's quotes from quotes
 * that are part of a name. */
bool pairs_from_tsv(pair_list *pairs, const char *source, fcull_text text,
                    const result_names *known, fcull_error *error);

/* Whether every line is a camera, a tab and an id. If so, it gives the first line's camera. */
bool has_tsv_shape(fcull_text text, fcull_text *first_camera);

#endif
