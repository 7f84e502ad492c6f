/*
 * Scenarios: programs that misuse the library. After each call that should be warned of, one writes
 * a line "expect PLACE PATTERN" to standard error, and expectations.awk holds that exactly one
 * warning came since the line before. So all that a scenario does in between must be silent,
 * or be followed by a line "forget".
 */
#ifndef DEBUG_SCENARIO_H
#define DEBUG_SCENARIO_H

#include <rtmv2.h>
#include <stdbool.h>
#include <stdint.h>

/* In a pattern, which is of the whole line after "warn:rtm:", a star stands for any text. */
#define GIVES(result, call) hold((call) == (result), __FILE__, __LINE__)
#define OK(call) GIVES(NO_ERROR, call)
#define HOLD(condition) hold(condition, __FILE__, __LINE__)
#define EXPECT(pattern) expect(pattern, __FILE__, __LINE__)
#define REFUSED(error, call, pattern) (GIVES(error, call), EXPECT(pattern ": " #error))
#define DOUBTED(call, pattern) (OK(call), EXPECT(pattern))

void hold(bool condition, const char *file, int line);
void expect(const char *pattern, const char *file, int line);

/* Room for every view. */
union dest_buffer {
    RTM_DEST_INFO info;
    RTM_DEST_INFO room[2];
};

/* Entity 10:1 of instance 0, with a route to 10.0.0.0/8 through 192.0.2.1, and a stranger, 20:1. */
struct world {
    RTM_ENTITY_HANDLE me;
    RTM_ENTITY_HANDLE stranger;
    RTM_NEXTHOP_HANDLE hop;
    RTM_ROUTE_HANDLE route;
    RTM_DEST_HANDLE dest;
    union dest_buffer found;
};

struct world world_begin(void);
void world_end(struct world *world);

RTM_ENTITY_INFO entity_info(USHORT instance, USHORT family, ULONG protocol);
RTM_ENTITY_HANDLE enter(USHORT instance, USHORT family, ULONG protocol,
                        RTM_EVENT_CALLBACK callback);
/* Such as "10.0.0.0/8" or "2001:db8::/32". Each result lasts for the next few calls. */
RTM_NET_ADDRESS *net(const char *text);
RTM_NEXTHOP_HANDLE add_hop(RTM_ENTITY_HANDLE owner, const char *address, ULONG interface_index);
/* A unicast route's; the hop may be NULL. */
RTM_ROUTE_INFO route_via(RTM_NEXTHOP_HANDLE hop);
DWORD try_route(RTM_ENTITY_HANDLE owner, const char *prefix, RTM_ROUTE_INFO *info);
RTM_ROUTE_HANDLE add_route(RTM_ENTITY_HANDLE owner, const char *prefix, RTM_NEXTHOP_HANDLE hop);

void refusals(void);
void doubts(void);
void ordinary_results(void);
void wild_pointers(void);
void leaks(void);
void blocking(void);
void indirect_waits(void);
void departure(void);
void standstills(void);
void short_life(void);
void missing_routes(void);
void varied_tables(void);
void crowded_table(void);
void exit_registered(void);
void exit_in_search(void);
void exit_with_block(void);
void lose_block(void);
void changing_table(void);
void busy_table(void);

#endif
