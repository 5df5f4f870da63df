#include "tool/cli/report_format.h"

#include "tool/cli/list_limit.h"

enum { REPORT_TEXT, REPORT_JSON };

static const char *format_choice(size_t i)
{
    static const char *const names[] = {[REPORT_TEXT] = "text", [REPORT_JSON] = "json", NULL};
    return names[i];
}

const option_spec OPTION_REPORT_FORMAT = {"format", "F", "for people, or complete for scripts",
                                          format_choice, 0};

bool read_report_form(const invocation *call, report_form *form)
{
    size_t format = REPORT_TEXT;
    const bool ok = option_choice(call, &OPTION_REPORT_FORMAT, &format);
    form->json = format == REPORT_JSON;
    return ok && read_list_limit(call, &form->limit);
}
