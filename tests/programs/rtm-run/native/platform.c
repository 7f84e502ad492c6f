#include "programs/rtm-run/platform.h"

#include <pthread.h>
#include <rtmv2.h>
#include <stdio.h>
#include <sys/eventfd.h>

#include "harness/faults.h"
#include "programs/rtm-run/puppet.h"

enum {
    THRONG_THREADS = 4,
    THRONG_ROUNDS = 40,
};

/* Opens the IPv4 table with each allocation failing in turn, the mirror's and its thread too. */
static uint32_t register_while_starving(const struct words *words)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET, .EntityId.EntityProtocolId = 99};
    RTM_REGN_PROFILE profile;
    RTM_ENTITY_HANDLE entity;

    (void)words;
    for (uint32_t nth = 1;; nth++) {
        faults_begin(nth);

        const DWORD result = RtmRegisterEntity(&identity, NULL, NULL, FALSE, &profile, &entity);

        if (!faults_end() || result != ERROR_NOT_ENOUGH_MEMORY)
            return result != NO_ERROR ? result : nth <= 3;
    }
}

static void *come_and_go(void *protocol)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET,
                                .EntityId.EntityProtocolId = (ULONG)(uintptr_t)protocol};
    RTM_NET_ADDRESS everything = {.AddressFamily = AF_INET};

    for (uint32_t round = 0; round < THRONG_ROUNDS; round++) {
        RTM_REGN_PROFILE profile;
        RTM_ENTITY_HANDLE entity;
        RTM_DEST_INFO dest;

        MUST(RtmRegisterEntity(&identity, NULL, NULL, FALSE, &profile, &entity));
        MUST(RtmGetExactMatchDestination(entity, &everything, RTM_BEST_PROTOCOL,
                                         RTM_VIEW_MASK_UCAST, &dest));
        MUST(RtmReleaseDestInfo(entity, &dest));
        MUST(RtmDeregisterEntity(entity));
    }
    return NULL;
}

/* Threads open and close the IPv4 table at once, and each must find the default route there. */
static uint32_t register_in_a_throng(const struct words *words)
{
    pthread_t threads[THRONG_THREADS];

    (void)words;
    for (uintptr_t i = 0; i < THRONG_THREADS; i++)
        MUST(pthread_create(&threads[i], NULL, come_and_go, (void *)i) != 0);
    for (uint32_t i = 0; i < THRONG_THREADS; i++)
        MUST(pthread_join(threads[i], NULL) != 0);
    return NO_ERROR;
}

void platform_be_service(const char *name)
{
    fprintf(stderr, "%s cannot be a service without Wine\n", name);
}

HANDLE platform_make_event(void)
{
    return (HANDLE)(intptr_t)eventfd(0, 0);
}

static uint32_t starve(const struct words *words)
{
    (void)words;
    faults_on_other_threads(true);
    faults_begin(1);
    return NO_ERROR;
}

/* Fails if no allocation did. */
static uint32_t feed(const struct words *words)
{
    (void)words;
    faults_on_other_threads(false);
    return !faults_end() && faults_seen_on_other_threads() == 0;
}

const struct verb platform_verbs[] = {
    {"starve-registration", register_while_starving},
    {"throng", register_in_a_throng},
    {"starve", starve},
    {"feed", feed},
    {NULL, NULL},
};
