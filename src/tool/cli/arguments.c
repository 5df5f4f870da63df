#include <assert.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>

#include "base/choice.h"
#include "base/memory.h"
#include "base/text.h"
#include "tool/cli/command.h"

enum { MAX_OPTIONS = 48, MAX_CHOICES = 32 };

/* What getopt_long returns: an option's letter, or a number past all letters if it has none. */
enum { OPERAND_CODE = 1, FIRST_LONG_CODE = 256 };

const option_spec OPTION_HELP = {.name = "help", .help = "show this help", .letter = 'h'};
const option_spec OPTION_OUTPUT = {.name = "output",
                                   .value = "FILE",
                                   .help = "write here, replacing the file atomically",
                                   .letter = 'o',
                                   .role = WRITES_FILE};
const option_spec OPTION_IF_CHANGED = {
    .name = "if-changed", .help = "leave the -o file and its time alone if it would not change"};

typedef struct {
    const option_spec *specs[MAX_OPTIONS];
    struct option long_options[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 3];
    size_t count;
} parser;

static void add_option(parser *known, const option_spec *spec)
{
    assert(known->count < MAX_OPTIONS);
    known->long_options[known->count] = (struct option){
        .name = spec->name,
        .has_arg = spec->value ? required_argument : no_argument,
        .val = spec->letter ? spec->letter : FIRST_LONG_CODE + (int)known->count,
    };
    known->specs[known->count++] = spec;
    if (spec->letter) {
        char *end = known->letters + strlen(known->letters);
        end[0] = spec->letter;
        end[1] = spec->value ? ':' : '\0';
    }
}

static const option_spec *option_with_code(const parser *known, int code)
{
    for (size_t i = 0; i < known->count; i++) {
        if (known->long_options[i].val == code)
            return known->specs[i];
    }
    return NULL;
}

static bool refuse_option(const invocation *call, const parser *known, int code, const char *word)
{
    const option_spec *meant = option_with_code(known, optopt);
    if (meant)
        return fail(call->error, "--%s %s", meant->name,
                    code == ':' ? "needs a value" : "takes no value");
    char typed[64];
    const char *name = word + strspn(word, "-");
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(name, "="), name);
    suggestion nearest = {.typed = typed};
    for (size_t i = 0; i < known->count; i++)
        suggestion_offer(&nearest, known->specs[i]->name);
    if (nearest.best)
        return fail(call->error, "unknown option %.60s; did you mean --%s?", word, nearest.best);
    return fail(call->error, "unknown option %.60s; see fcull %s --help", word,
                call->command->name);
}

bool call_parse(invocation *call, int count, char **arguments)
{
    /* '-' returns operands in order, and ':' leaves the messages to this function. */
    parser known = {.letters = "-:"};
    add_option(&known, &OPTION_HELP);
    for (const option_spec *const *spec = call->command->options; *spec; spec++)
        add_option(&known, *spec);
    size_t capacity = 0;
    call->operands = allocate_zeroed((size_t)count, sizeof *call->operands);
    if (!call->operands)
        return fail_memory(call->error);
    for (;;) {
        const char *word = arguments[optind];
        const int code = getopt_long(count, arguments, known.letters, known.long_options, NULL);
        if (code == -1)
            break;
        if (code == OPERAND_CODE) {
            call->operands[call->operand_count++] = optarg;
            continue;
        }
        const option_spec *spec = option_with_code(&known, code);
        if (!spec)
            return refuse_option(call, &known, code, word);
        if (!RESERVE(call->given, capacity, call->given_count + 1))
            return fail_memory(call->error);
        call->given[call->given_count++] =
            (given_option){.option = spec, .value = spec->value ? optarg : ""};
    }
    while (optind < count) /* what follows "--" */
        call->operands[call->operand_count++] = arguments[optind++];
    if (option_text(call, &OPTION_IF_CHANGED) && !option_text(call, &OPTION_OUTPUT))
        return fail(call->error, "--if-changed needs -o FILE");
    return true;
}

void call_free(invocation *call)
{
    release(call->operands);
    release(call->given);
}

const char *option_text(const invocation *call, const option_spec *option)
{
    for (size_t i = call->given_count; i-- > 0;) {
        if (call->given[i].option == option)
            return call->given[i].value;
    }
    return NULL;
}

static bool parse_number(const char *text, double least, double most, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && isfinite(*value) && *value >= least && *value <= most;
}

const char **option_values(const invocation *call, const option_spec *option, size_t *count)
{
    const char **values = allocate_zeroed(call->given_count + 1, sizeof *values);
    if (!values) {
        (void)fail_memory(call->error);
        return NULL;
    }
    *count = 0;
    for (size_t i = 0; i < call->given_count; i++) {
        if (call->given[i].option == option)
            values[(*count)++] = call->given[i].value;
    }
    return values;
}

bool option_number(const invocation *call, const option_spec *option, double least, double most,
                   double *value)
{
    const char *text = option_text(call, option);
    if (!text || parse_number(text, least, most, value))
        return true;
    if (isfinite(most))
        return fail(call->error, "--%s needs a number from %g to %g, not \"%.60s\"", option->name,
                    least, most, text);
    return fail(call->error, "--%s needs a number of at least %g, not \"%.60s\"", option->name,
                least, text);
}

bool option_count(const invocation *call, const option_spec *option, size_t least, size_t most,
                  size_t *value)
{
    const char *text = option_text(call, option);
    double number;
    most = min_size(most, ((size_t)1 << 53) - 1); /* doubles are exact up to here */
    if (!text)
        return true;
    if (!parse_number(text, (double)least, (double)most, &number) || number != floor(number))
        return fail(call->error, "--%s needs a whole number from %zu to %zu, not \"%.60s\"",
                    option->name, least, most, text);
    *value = (size_t)number;
    return true;
}

bool choose_word(const char *what, const char *typed, const char *(*choice)(size_t), size_t *chosen,
                 fcull_error *error)
{
    const char *words[MAX_CHOICES];
    size_t count = 0;
    while (count < MAX_CHOICES && (words[count] = choice(count)))
        count++;
    const int found = choose(what, typed, words, count, sizeof *words, error);
    if (found >= 0)
        *chosen = (size_t)found;
    return found >= 0;
}

bool option_choice(const invocation *call, const option_spec *option, size_t *chosen)
{
    const char *text = option_text(call, option);
    return !text || choose_word(option->name, text, option->choice, chosen, call->error);
}

FILE *call_output(invocation *call)
{
    if (!call->output.stream)
        output_open(&call->output, option_text(call, &OPTION_OUTPUT),
                    option_text(call, &OPTION_IF_CHANGED), call->error);
    return call->output.stream;
}
