/*
 * What route.exe and netsh.exe share. Both are thin clients of IP Helper.
 *
 * A command's words become a `struct route_command` (route_syntax.h) or a `struct netsh_command`
 * (netsh_syntax.h). Those parsers call nothing of Windows, and rtmsh reads scripts with them too.
 * The program finds the command's interface among the `struct links` (links.h), and gives IP Helper
 * a `struct ip_route` (routes.h). A persistent route also goes into the registry, as a `struct
 * stored_route` (stored.h), and the keeper adds it again in each run.
 *
 * This header includes IP Helper's own, in the order that declares all its calls. It also tells
 * whether IP Helper can be used, and words its errors.
 */
#ifndef IP_COMMON_IP_HELPER_H
#define IP_COMMON_IP_HELPER_H

#include <winsock2.h>
#include <ws2tcpip.h>

#include <iphlpapi.h>

#include "lib/base/wine_module.h"
#include "lib/text/wide.h"
#include "lib/wire/private_calls.h"

#undef interface /* COM makes it a keyword */

#define ELEVATION_REQUIRED 740 /* MinGW 10 has no name for this error */

/* A hint is what a user needs to know besides Windows' sentence. */
#define HINT_NO_RUN "no rtm-run serves this Wine prefix, and only it can change the network"
#define HINT_NOT_OF_RUN                                                                            \
    "only a route that was added in this run can be changed or deleted, and with rtm-run --allow " \
    "default-routes a default route can be deleted"

/* False if the loaded iphlpapi.dll is an older release's, or Wine's, whose changes do nothing. */
bool check_ip_helper(struct problem *problem);

/* Whether rtm-run is there to take changes. Call it only after check_ip_helper has passed. */
bool changes_are_allowed(void);
/* Likewise, whether that is a dry run. */
bool changes_are_pretended(void);

/* Windows' English sentence for an error. Programs match these, so they are never translated. */
struct narrow reason_for(uint32_t error);

/* Fills `hint`, and returns `error`. */
uint32_t refuse(uint32_t error, struct problem *hint, const char *why);

#endif
