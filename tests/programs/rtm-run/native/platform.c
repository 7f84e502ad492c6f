#include "programs/rtm-run/platform.h"

#include <rtmv2.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>

#include "harness/faults.h"

/* Opens the IPv4 table with each allocation failing in turn, the mirror's and its thread too. */
static bool register_while_starving(void)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET, .EntityId.EntityProtocolId = 99};
    RTM_REGN_PROFILE profile;
    RTM_ENTITY_HANDLE entity;

    for (uint32_t nth = 1;; nth++) {
        faults_begin(nth);

        const DWORD result = RtmRegisterEntity(&identity, NULL, NULL, FALSE, &profile, &entity);

        if (!faults_end() || result != ERROR_NOT_ENOUGH_MEMORY)
            return result == NO_ERROR && nth > 3;
    }
}

void platform_be_service(const char *name)
{
    fprintf(stderr, "%s cannot be a service without Wine\n", name);
}

HANDLE platform_make_event(void)
{
    return (HANDLE)(intptr_t)eventfd(0, 0);
}

bool platform_obey(const char *command, const char *argument)
{
    (void)argument;
    if (strcmp(command, "starve-registration") == 0)
        return register_while_starving();
    if (strcmp(command, "feed") == 0) {
        faults_on_other_threads(false);
        return faults_end() || faults_seen_on_other_threads() > 0;
    }
    if (strcmp(command, "starve") != 0)
        return false;
    faults_on_other_threads(true);
    faults_begin(1);
    return true;
}
