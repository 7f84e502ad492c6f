/* A client that loads rtm.dll itself. */
#ifndef RACES_WIN32_LOADED_H
#define RACES_WIN32_LOADED_H

#include <rtmv2.h>

#include <stdbool.h>
#include <stdint.h>

#define REQUIRE(condition) require(condition, #condition, __LINE__)
/* Polls, with a deadline that only a real fault reaches. */
#define AWAIT(condition)                                     \
    for (ULONGLONG began_ = GetTickCount64(); !(condition);) \
    keep_waiting(began_, #condition, __LINE__)

#define EXPORT_OF(dll, name) ((__typeof__(name) *)find_export(dll, #name))
#define CALL(client, name, ...) EXPORT_OF((client)->dll, name)((client)->entity, __VA_ARGS__)

struct loaded_client {
    HMODULE dll;
    RTM_ENTITY_HANDLE entity;
};

void require(bool holds, const char *condition, int line);
void keep_waiting(ULONGLONG began, const char *condition, int line);
void (*find_export(HMODULE dll, const char *name))(void);
bool dll_is_loaded(void);

/* Loads and registers. With a callback it also subscribes, with itself as the context. */
void client_start(struct loaded_client *client, uint32_t id, RTM_EVENT_CALLBACK callback);
void client_deregister(const struct loaded_client *client);
RTM_ROUTE_HANDLE client_add_route(const struct loaded_client *client, uint32_t number,
                                  ULONG lifetime);
bool client_route_has_gone(const struct loaded_client *client, RTM_ROUTE_HANDLE route);

#endif
