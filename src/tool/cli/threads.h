/* How the program starts its threads. */
#ifndef FCULL_TOOL_CLI_THREADS_H
#define FCULL_TOOL_CLI_THREADS_H

/* Linux often starts a thread on its creator's core and leaves it there for milliseconds, which is
 * as long as most stages of a run last. After this call each starts on another core, and is then
 * free to move. The library leaves that choice to the program that owns the process. */
void threads_start_on_other_cores(void);

#endif
