/* What a command is. Its options drive the parser, its help and the shells' completion. */
#ifndef FCULL_TOOL_CLI_COMMAND_H
#define FCULL_TOOL_CLI_COMMAND_H

#include "base/error.h"
#include "tool/cli/output.h"

/* Exit statuses, as for diff(1). */
typedef enum { SUCCESS, DIFFERENCE, TROUBLE } outcome;

/* What an option's value is, if it is a path. Completion offers files for these, and file_guard.h
 * keeps the files that are written apart from each other and from those that are read. */
typedef enum { NOT_A_PATH, READS_FILE, WRITES_FILE, NAMES_FOLDER } path_role;

typedef struct {
    const char *name;
    const char *value; /* its value's name in the help; NULL for a flag */
    const char *help;
    const char *(*choice)(size_t i); /* the i-th allowed value, then NULL; may itself be NULL */
    char letter;
    path_role role;
    bool repeats; /* every file that it names is read, and not only the last */
} option_spec;

typedef struct invocation invocation;

typedef struct {
    const char *name;
    const char *operands;
    const char *summary;               /* one line */
    const char *description;           /* lines of up to 80 columns, each ending in a newline */
    const char *examples;              /* likewise, indented by two */
    const option_spec *const *options; /* ends with NULL */
    outcome (*run)(invocation *call);  /* sets call->error when it returns TROUBLE */
    const char *(*operand_choice)(size_t i); /* NULL if the operands are files */
    bool may_replace_operand;                /* whether -o may name an operand */
} command;

typedef struct {
    const option_spec *option;
    const char *value;
} given_option;

struct invocation {
    const command *const *all_commands; /* ends with NULL */
    const command *command;
    const char **operands;
    size_t operand_count;
    given_option *given;
    size_t given_count;
    output_file output; /* see call_output */
    fcull_error *error;
};

extern const option_spec OPTION_HELP, OPTION_OUTPUT, OPTION_IF_CHANGED;
#define OUTPUT_OPTIONS &OPTION_OUTPUT, &OPTION_IF_CHANGED

/* `arguments` starts at the command's name. Free the invocation whatever this returns. */
bool call_parse(invocation *call, int count, char **arguments);
void call_free(invocation *call);

/* The last value given: "" for a flag, NULL if it was not given. */
const char *option_text(const invocation *call, const option_spec *option);

/* These leave the value alone if the option was not given, and set call->error if it is bad. */
bool option_number(const invocation *call, const option_spec *option, double least, double most,
                   double *value);
bool option_count(const invocation *call, const option_spec *option, size_t least, size_t most,
                  size_t *value);
bool option_choice(const invocation *call, const option_spec *option, size_t *chosen);

/* Which of `choice`'s words was typed. */
bool choose_word(const char *what, const char *typed, const char *(*choice)(size_t), size_t *chosen,
                 fcull_error *error);

/* Standard output or the -o file; NULL with call->error set. Ask for it only once nothing but
 * writing can go wrong. It is kept unless the command ends in TROUBLE. */
FILE *call_output(invocation *call);

static inline outcome outcome_of(bool ok)
{
    return ok ? SUCCESS : TROUBLE;
}

#endif
