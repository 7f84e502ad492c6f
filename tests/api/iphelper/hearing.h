/* Callbacks that keep what they are told of the tests' own routes, and of home. */
#ifndef IPHELPER_HEARING_H
#define IPHELPER_HEARING_H

#include "machine.h"

/* Waits until the routes' changes were these, as in "add:1 change:1 delete:2" by net number. */
#define EXPECT_HEARD(wanted)                                   \
    do {                                                       \
        AWAIT(strlen(heard_routes().chars) >= strlen(wanted)); \
        EXPECT_TEXT(heard_routes(), wanted);                   \
    } while (0)

/* The context of each. */
extern char hearing_context;

void WINAPI hear_route(void *context, MIB_IPFORWARD_ROW2 *row, MIB_NOTIFICATION_TYPE type);
void WINAPI hear_interface(void *context, MIB_IPINTERFACE_ROW *row, MIB_NOTIFICATION_TYPE type);
void WINAPI hear_address(void *context, MIB_UNICASTIPADDRESS_ROW *row, MIB_NOTIFICATION_TYPE type);

/* With hear_route, for the test's family, and with no initial notification. */
HANDLE listen_to_routes(void);

struct text heard_routes(void);
MIB_IPFORWARD_ROW2 last_route_heard(void);
/* Of the MibParameterNotifications for home. Its family is 0 before the first. */
MIB_IPINTERFACE_ROW last_interface_heard(void);
uint32_t initial_notifications(void);
void forget_heard(void);

#endif
