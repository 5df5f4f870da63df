#ifndef FCULL_TOOL_CLI_JSON_ARENA_H
#define FCULL_TOOL_CLI_JSON_ARENA_H

/* Serves cJSON's many short-lived allocations from one buffer, which makes reading a large scene
 * a seventh faster. The hooks are process-wide, so this is the program's to do, not the library's.
 * Only one thread may then use cJSON. */
void json_arena_install(void);

#endif
