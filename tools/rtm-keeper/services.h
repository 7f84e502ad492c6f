/* The prefix's services, as its service manager lists them. Drivers are left out. */
#ifndef RTM_KEEPER_SERVICES_H
#define RTM_KEEPER_SERVICES_H

#include <stdbool.h>
#include <windows.h>

struct service {
    const wchar_t *name;
    SC_HANDLE handle;
    DWORD process;
    bool automatic;
    /* These may be NULL. A list ends with an empty text. */
    const wchar_t *group;
    const wchar_t *needed_services;
    const wchar_t *needed_groups;
};

/* It is never freed, as the keeper makes two at most. */
struct service_list {
    struct service *services;
    DWORD count;
    bool complete; /* if not, rtm-run has been told why */
};

/* `state` is SERVICE_ACTIVE or SERVICE_INACTIVE. */
struct service_list services_list(DWORD state);

/* Of one that is running. */
bool service_is_wines(const struct service *service);
bool service_depends_on(const struct service *service, const struct service *other);

#endif
