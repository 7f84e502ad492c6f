/* The lines that go to rtm-run. */
#ifndef RTM_KEEPER_REPORT_H
#define RTM_KEEPER_REPORT_H

#include <wchar.h>

#include "lib/wire/keeper.h"

/* `kind` is one of the protocol's. A text that is too long for a line is cut. */
void report(const char *kind, const wchar_t *text);
/* Warns that it cannot do `action` to the service, or to all if that is NULL, with the last error.
 */
void report_failure(const wchar_t *action, const wchar_t *service);

#endif
