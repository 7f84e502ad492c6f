/*
 * Usage: capped [MEBIBYTES]
 *
 * Fills a table until the system or the handle space really gives no more. Every route must then
 * still be there, every change be told, and deleting make room. With a number, it first takes all
 * of the address space but that much, so run it under a cap.
 */
#include <stdio.h>
#include <stdlib.h>

#include "harness/client.h"

enum {
    MEBIBYTE = 1024 * 1024,
    MAX_BALLAST = 16 * 1024,
};

static struct client client;
static RTM_NOTIFY_HANDLE notify;
static void *ballast[MAX_BALLAST];

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    printf("not so: %s\n", what);
    exit(EXIT_FAILURE);
}

/* The ballast is never touched, and so costs only addresses. */
static void leave_only(size_t mebibytes)
{
    size_t count = 0;

    while ((ballast[count] = malloc(MEBIBYTE)) != NULL)
        require(++count < MAX_BALLAST, "the address space is capped");
    require(count > mebibytes, "there was more to begin with");
    while (mebibytes-- > 0)
        free(ballast[--count]);
}

static RTM_NET_ADDRESS numbered_address(uint32_t number)
{
    return (RTM_NET_ADDRESS){
        AF_INET,
        32,
        {(UCHAR)(number >> 24), (UCHAR)(number >> 16), (UCHAR)(number >> 8), (UCHAR)number}};
}

static DWORD add(uint32_t number)
{
    RTM_NET_ADDRESS address = numbered_address(number);
    RTM_ROUTE_INFO info = {.PrefInfo.Metric = number,
                           .BelongsToViews = RTM_VIEW_MASK_UCAST,
                           .NextHopsList = {1, {client.hop}}};

    return RtmAddRouteToDest(client.entity, NULL, &address, &info, INFINITE, NULL, 0, NULL, NULL);
}

/* The oldest change must be the route of that number, which is then deleted. */
static void check_and_delete(uint32_t number)
{
    RTM_DEST_INFO dest;
    RTM_ROUTE_INFO info;
    UINT count = 1;

    must_succeed(RtmGetChangedDests(client.entity, notify, &count, &dest), "RtmGetChangedDests");

    RTM_ROUTE_HANDLE route = dest.ViewInfo[0].Route;

    must_succeed(RtmGetRouteInfo(client.entity, route, &info, NULL), "RtmGetRouteInfo");
    require(info.PrefInfo.Metric == number, "each route is as it was added");
    must_succeed(RtmReleaseRouteInfo(client.entity, &info), "RtmReleaseRouteInfo");
    must_succeed(RtmDeleteRouteToDest(client.entity, route, NULL), "RtmDeleteRouteToDest");
    dest.ViewInfo[0].Route = NULL;
    must_succeed(RtmIgnoreChangedDests(client.entity, notify, 1, &dest.DestHandle), "ignoring");
    must_succeed(RtmReleaseChangedDests(client.entity, notify, 1, &dest), "releasing");
}

int main(int argc, char **argv)
{
    RTM_DEST_INFO dest;
    uint32_t count = 0;
    DWORD result;
    UINT left = 1;

    puts("filling the table"); /* and giving the stream its buffer in time */
    client = client_register(32);
    must_succeed(RtmRegisterForChangeNotification(client.entity, RTM_VIEW_MASK_UCAST,
                                                  RTM_CHANGE_TYPE_ALL, NULL, &notify),
                 "RtmRegisterForChangeNotification");
    if (argc > 1)
        leave_only(strtoul(argv[1], NULL, 10));

    while ((result = add(count)) == NO_ERROR)
        count++;
    require(result == ERROR_NOT_ENOUGH_MEMORY, "the refusal is ERROR_NOT_ENOUGH_MEMORY");
    require(add(count) == ERROR_NOT_ENOUGH_MEMORY, "it is refused again");

    for (uint32_t number = 0; number < count; number++)
        check_and_delete(number);
    require(RtmGetChangedDests(client.entity, notify, &left, &dest) == ERROR_NO_MORE_ITEMS,
            "the refused route was no change");
    for (uint32_t number = 0; number < count / 2; number++)
        must_succeed(add(number), "adding again");
    must_succeed(RtmDeregisterEntity(client.entity), "RtmDeregisterEntity");
    printf("%lu routes fitted\n", (unsigned long)count);
    return EXIT_SUCCESS;
}
