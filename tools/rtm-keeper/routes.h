/* The persistent routes of route.exe and netsh.exe, which Windows would add as it starts. */
#ifndef RTM_KEEPER_ROUTES_H
#define RTM_KEEPER_ROUTES_H

/* Reports each one, added or not. */
void add_stored_routes(void);

#endif
