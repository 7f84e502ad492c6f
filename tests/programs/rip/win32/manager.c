/*
 * rip-manager.exe NAME: a puppet that is a router manager, for the calls that rtmhost never makes.
 * It loads the rip.dll beside it. A command is a call's name and numbers. Trailing numbers are the
 * info block, and addresses are in host order.
 */
#define MPR50 1 /* the router version that routprot.h describes */

#include <ws2tcpip.h>

#include <iprtrmib.h>
#include <routprot.h>
#include <rtmv2.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/commands.h"

struct block {
    DWORD numbers[MAX_WORDS];
    ULONG size; /* in bytes */
};

static PREGISTER_PROTOCOL register_protocol;
static MPR_ROUTING_CHARACTERISTICS rip;
static RTM_ENTITY_HANDLE bgp;
static RTM_ROUTE_HANDLE bgp_route;

/* The numbers from the word FIRST on. */
static struct block block_of(const struct words *words, size_t first)
{
    struct block block = {.size = (ULONG)((words->count - first) * sizeof(DWORD))};

    for (size_t i = first; i < words->count; i++)
        block.numbers[i - first] = number_of(words->at[i]);
    return block;
}

static DWORD WINAPI validate_route(DWORD protocol, PVOID route, PVOID destination)
{
    (void)protocol, (void)destination;
    ((RTM_ROUTE_INFO *)route)->PrefInfo.Preference = 120;
    return NO_ERROR;
}

static uint32_t call_register(const struct words *words)
{
    union {
        MPR40_SERVICE_CHARACTERISTICS head;
        MPR_SERVICE_CHARACTERISTICS whole;
    } service = {.head.fSupportedFunctionality = 1};

    rip = (MPR_ROUTING_CHARACTERISTICS){.dwProtocolId = number_of(words->at[0]),
                                        .dwVersion = number_of(words->at[1]),
                                        .fSupportedFunctionality = number_of(words->at[2])};
    const DWORD result = register_protocol(&rip, &service.whole);
    if (!result)
        say("flags %#lx services %lu", rip.fSupportedFunctionality,
            service.head.fSupportedFunctionality);
    return result;
}

static uint32_t call_start(const struct words *words)
{
    struct block block = block_of(words, 0);
    SUPPORT_FUNCTIONS support = {.ValidateRoute = validate_route};

    return rip.pfnStartProtocol(CreateEvent(NULL, FALSE, FALSE, NULL), &support, block.numbers, 1,
                                block.size, 1);
}

static uint32_t call_complete(const struct words *words)
{
    (void)words;
    return rip.pfnStartComplete();
}

static uint32_t call_stop(const struct words *words)
{
    (void)words;
    return rip.pfnStopProtocol();
}

static uint32_t call_add(const struct words *words)
{
    struct block block = block_of(words, 1);
    WCHAR name[] = L"test";

    return rip.pfnAddInterface(name, number_of(words->at[0]), PERMANENT, IF_TYPE_ETHERNET_CSMACD, 2,
                               1, block.numbers, 1, block.size, 1);
}

static uint32_t call_delete(const struct words *words)
{
    return rip.pfnDeleteInterface(number_of(words->at[0]));
}

static uint32_t call_status(const struct words *words)
{
    return rip.pfnInterfaceStatus(number_of(words->at[0]), TRUE, number_of(words->at[1]), NULL);
}

/* INDEX ADDRESS MASK [FAR_END] */
static uint32_t call_bind(const struct words *words)
{
    struct {
        IP_ADAPTER_BINDING_INFO head;
        IP_LOCAL_BINDING first;
    } list = {{.AddressCount = 1, .RemoteAddress = htonl(number_of(words->at[3]))},
              {htonl(number_of(words->at[1])), htonl(number_of(words->at[2]))}};

    return rip.pfnInterfaceStatus(number_of(words->at[0]), TRUE, RIS_INTERFACE_ADDRESS_CHANGE,
                                  &list);
}

static uint32_t call_set(const struct words *words)
{
    struct block block = block_of(words, 0);

    return rip.pfnSetGlobalInfo(block.numbers, 1, block.size, 1);
}

static uint32_t call_set_interface(const struct words *words)
{
    struct block block = block_of(words, 1);

    return rip.pfnSetInterfaceInfo(number_of(words->at[0]), block.numbers, 1, block.size, 1);
}

/* CAPACITY [INDEX] */
static uint32_t call_get(const struct words *words)
{
    DWORD block[MAX_WORDS];
    char line[(MAX_WORDS + 2) * sizeof " 4294967295"];
    ULONG capacity = number_of(words->at[0]), index = number_of(words->at[1]), version, size, count;

    const DWORD result =
        index ? rip.pfnGetInterfaceInfo(index, block, &capacity, &version, &size, &count)
              : rip.pfnGetGlobalInfo(block, &capacity, &version, &size, &count);
    int used = snprintf(line, sizeof line, "size %lu", capacity);

    for (size_t i = 0; !result && i < size * count / sizeof(DWORD); i++)
        used += snprintf(line + used, sizeof line - (size_t)used, " %lu", block[i]);
    say("%s", line);
    return result;
}

/* Joins the table as another protocol, and counts its clients. */
static uint32_t call_bgp(const struct words *words)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET, .EntityId.EntityProtocolId = MS_IP_BGP};
    RTM_REGN_PROFILE profile;
    UINT clients = 0;

    (void)words;
    const DWORD result = bgp ? 0 : RtmRegisterEntity(&identity, NULL, NULL, FALSE, &profile, &bgp);
    RtmGetRegisteredEntities(bgp, &clients, NULL, NULL);
    say("clients %u", clients);
    return result;
}

/* ADDRESS LENGTH */
static uint32_t call_bgp_add(const struct words *words)
{
    RTM_NET_ADDRESS destination = {.AddressFamily = AF_INET,
                                   .NumBits = (USHORT)number_of(words->at[1])};
    RTM_ROUTE_INFO route = {.PrefInfo = {.Metric = 900, .Preference = 15},
                            .BelongsToViews = RTM_VIEW_MASK_UCAST};
    RTM_ROUTE_CHANGE_FLAGS change = 0;
    const u_long bits = htonl(number_of(words->at[0]));

    memcpy(destination.AddrBits, &bits, sizeof bits);
    bgp_route = NULL;
    return RtmAddRouteToDest(bgp, &bgp_route, &destination, &route, INFINITE, NULL, 0, NULL,
                             &change);
}

/* Deletes the last one added. */
static uint32_t call_bgp_delete(const struct words *words)
{
    RTM_ROUTE_CHANGE_FLAGS change;

    (void)words;
    return RtmDeleteRouteToDest(bgp, bgp_route, &change);
}

int main(int count, char **arguments)
{
    static const struct verb verbs[] = {
        {"register", call_register},
        {"start", call_start},
        {"complete", call_complete},
        {"stop", call_stop},
        {"add", call_add},
        {"delete", call_delete},
        {"status", call_status},
        {"bind", call_bind},
        {"set", call_set},
        {"set-interface", call_set_interface},
        {"get", call_get},
        {"bgp", call_bgp},
        {"bgp-add", call_bgp_add},
        {"bgp-delete", call_bgp_delete},
        {NULL, NULL},
    };
    static const struct verb *const tables[] = {verbs, NULL};

    register_protocol = (PREGISTER_PROTOCOL)(void (*)(void))GetProcAddress(
        LoadLibraryA("rip.dll"), REGISTER_PROTOCOL_ENTRY_POINT_STRING);
    if (!register_protocol) {
        fprintf(stderr, "cannot load the protocol: error %lu\n", GetLastError());
    } else if (count == 2) {
        obey_commands(arguments[1], tables);
        perror(arguments[1]);
    }
    return EXIT_FAILURE;
}
