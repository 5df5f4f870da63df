/* Keeps a command from writing over one of its inputs, or one output over another. Files are
 * compared by identity, so links, other spellings of a path and redirections make no difference. */
#ifndef FCULL_TOOL_CLI_FILE_GUARD_H
#define FCULL_TOOL_CLI_FILE_GUARD_H

#include "tool/cli/command.h"

/* Checks the operands, every option that has a file role, and the standard streams. */
bool guard_files(const invocation *call);

/* Checks an input that comes to light while loading. It is a `check_file` for the load options,
 * whose context is the invocation. */
bool guard_loaded_file(void *call, const char *path, bool is_buffer, fcull_error *error);

#endif
