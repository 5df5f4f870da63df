#include "cli/report_format.h"

static const char *format_choice(size_t i)
{
    static const char *const names[] = {[REPORT_TEXT] = "text", [REPORT_JSON] = "json", NULL};
    return names[i];
}

const option_spec OPTION_REPORT_FORMAT = {"format", "F", "for people, or complete for scripts",
                                          format_choice, 0};
