#include "tool/cli/file_guard.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    const char *name; /* for messages */
    struct stat file;
    bool is_standard_input;
    bool is_operand;
} input;

typedef struct {
    char label[32]; /* how the user asked for it, such as "--junit" */
    destination target;
} output;

/* Returns false for a file that does not exist, which is its reader's to report. */
static bool find_input(input *found, const char *path, bool is_operand)
{
    const bool standard = strcmp(path, "-") == 0;
    *found = (input){.name = standard ? "standard input" : path,
                     .is_standard_input = standard,
                     .is_operand = is_operand};
    if (standard)
        return fstat(STDIN_FILENO, &found->file) == 0;
    return stat(path, &found->file) == 0;
}

/* Whether the command will write to what the option names. Without -o, it writes to standard
 * output. */
static bool is_output(const invocation *call, const option_spec *option)
{
    return option == &OPTION_OUTPUT || (option->role == WRITES_FILE && option_text(call, option));
}

static bool find_output(output *found, const invocation *call, const option_spec *option,
                        fcull_error *error)
{
    const char *path = option_text(call, option);
    if (!path)
        snprintf(found->label, sizeof found->label, "standard output");
    else if (option->letter)
        snprintf(found->label, sizeof found->label, "-%c", option->letter);
    else
        snprintf(found->label, sizeof found->label, "--%s", option->name);
    return output_find(&found->target, path, error);
}

/* Whether both are one file that keeps what is written to it, unlike a pipe or a terminal. */
static bool is_same_stored_file(const struct stat *a, const struct stat *b)
{
    return is_same_file(a, b) && (S_ISREG(a->st_mode) || S_ISBLK(a->st_mode));
}

/* Even the refusal would damage an input that standard error leads to. So the message goes to
 * standard output, or nowhere if that is a file too. */
static void divert_standard_error(void)
{
    struct stat standard_output;
    if (fstat(STDOUT_FILENO, &standard_output) == 0 && !S_ISREG(standard_output.st_mode))
        dup2(STDOUT_FILENO, STDERR_FILENO);
    else
        close(STDERR_FILENO);
}

static bool check_against_standard_error(const input *read, fcull_error *error)
{
    struct stat messages;
    if (fstat(STDERR_FILENO, &messages) != 0 || !is_same_stored_file(&messages, &read->file))
        return true;
    divert_standard_error();
    return fail(error, "%.200s is an input, and standard error would write into it", read->name);
}

static bool check_against_outputs(const invocation *call, const input *read, fcull_error *error)
{
    for (const option_spec *const *option = call->command->options; *option; option++) {
        output written;
        if (!is_output(call, *option))
            continue;
        if (!find_output(&written, call, *option, error))
            return false;
        const destination *target = &written.target;
        if (!target->exists || !is_same_stored_file(&target->file, &read->file))
            continue;
        if (target->replaceable && read->is_operand && call->command->may_replace_operand)
            continue;
        return fail(error, "%.200s is an input, and %s would %s it", read->name, written.label,
                    target->replaceable ? "replace" : "write into");
    }
    return true;
}

bool guard_loaded_file(void *call, const char *path, bool is_buffer, fcull_error *error)
{
    input read;
    if (!find_input(&read, path, !is_buffer))
        return true;
    return check_against_standard_error(&read, error) && check_against_outputs(call, &read, error);
}

/* Inputs are numbered through the operands and then through the options that were given. Returns
 * false for a number that stands for no file. */
static bool input_at(const invocation *call, size_t i, input *found)
{
    if (i < call->operand_count)
        return !call->command->operand_choice && find_input(found, call->operands[i], true);
    const given_option *given = &call->given[i - call->operand_count];
    const bool overruled =
        !given->option->repeats && given->value != option_text(call, given->option);
    return given->option->role == READS_FILE && !overruled &&
           find_input(found, given->value, false);
}

/* A pipe gives its content only once, so it cannot serve as two inputs. */
static bool check_read_once(const invocation *call, size_t i, const input *read)
{
    if (!read->is_standard_input && !S_ISFIFO(read->file.st_mode))
        return true;
    for (size_t before = 0; before < i; before++) {
        input earlier;
        if (!input_at(call, before, &earlier) || !is_same_file(&earlier.file, &read->file))
            continue;
        if (earlier.is_standard_input || S_ISFIFO(read->file.st_mode))
            return fail(call->error, "only one input can be %.200s", read->name);
    }
    return true;
}

static bool outputs_collide(const destination *a, const destination *b)
{
    if (a->descriptor >= 0 && a->descriptor == b->descriptor)
        return true;
    if (a->exists && b->exists)
        return is_same_stored_file(&a->file, &b->file);
    if (!a->replaceable || !b->replaceable)
        return false;
    /* A file that is yet to be made is known by its folder and its name. */
    return is_same_file(&a->folder, &b->folder) &&
           strcmp(a->path + a->name_at, b->path + b->name_at) == 0;
}

static bool check_outputs(const invocation *call)
{
    for (const option_spec *const *option = call->command->options; *option; option++) {
        output first, second;
        if (!is_output(call, *option))
            continue;
        if (!find_output(&first, call, *option, call->error))
            return false;
        for (const option_spec *const *later = option + 1; *later; later++) {
            if (!is_output(call, *later))
                continue;
            if (!find_output(&second, call, *later, call->error))
                return false;
            if (outputs_collide(&first.target, &second.target))
                return fail(call->error, "%s and %s need different files", first.label,
                            second.label);
        }
    }
    return true;
}

bool guard_files(const invocation *call)
{
    const size_t count = call->operand_count + call->given_count;
    input read;
    /* Standard error comes first, since any other refusal is written to it. */
    for (size_t i = 0; i < count; i++) {
        if (input_at(call, i, &read) && !check_against_standard_error(&read, call->error))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!input_at(call, i, &read))
            continue;
        if (!check_against_outputs(call, &read, call->error) || !check_read_once(call, i, &read))
            return false;
    }
    return check_outputs(call);
}
