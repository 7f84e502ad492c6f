/*
 * Usage: rip-manager.exe RIP.DLL
 *
 * A router manager worked by hand, for the calls that rtmhost never makes. Each line of standard
 * input is a call's name and numbers, and is echoed with the result. Trailing numbers are the info
 * block; addresses are in host order.
 */
#define MPR50 1 /* the router version that routprot.h describes */

#include <ws2tcpip.h>

#include <iprtrmib.h>
#include <routprot.h>
#include <rtmv2.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NUMBERS = 40
};

struct arguments {
    DWORD numbers[MAX_NUMBERS];
    ULONG size; /* in bytes */
};

static PREGISTER_PROTOCOL register_protocol;
static MPR_ROUTING_CHARACTERISTICS rip;
static RTM_ENTITY_HANDLE bgp;
static RTM_ROUTE_HANDLE bgp_route;

static DWORD WINAPI validate_route(DWORD protocol, PVOID route, PVOID destination)
{
    (void)protocol, (void)destination;
    ((RTM_ROUTE_INFO *)route)->PrefInfo.Preference = 120;
    return NO_ERROR;
}

static DWORD call_register(struct arguments *given)
{
    union {
        MPR40_SERVICE_CHARACTERISTICS head;
        MPR_SERVICE_CHARACTERISTICS whole;
    } service = {.head.fSupportedFunctionality = 1};

    rip = (MPR_ROUTING_CHARACTERISTICS){.dwProtocolId = given->numbers[0],
                                        .dwVersion = given->numbers[1],
                                        .fSupportedFunctionality = given->numbers[2]};
    const DWORD result = register_protocol(&rip, &service.whole);
    if (!result)
        printf(" flags %#lx services %lu", rip.fSupportedFunctionality,
               service.head.fSupportedFunctionality);
    return result;
}

static DWORD call_start(struct arguments *given)
{
    SUPPORT_FUNCTIONS support = {.ValidateRoute = validate_route};

    return rip.pfnStartProtocol(CreateEvent(NULL, FALSE, FALSE, NULL), &support, given->numbers, 1,
                                given->size, 1);
}

static DWORD call_complete(struct arguments *given)
{
    (void)given;
    return rip.pfnStartComplete();
}

static DWORD call_stop(struct arguments *given)
{
    (void)given;
    return rip.pfnStopProtocol();
}

static DWORD call_add(struct arguments *given)
{
    WCHAR name[] = L"test";

    return rip.pfnAddInterface(name, given->numbers[0], PERMANENT, IF_TYPE_ETHERNET_CSMACD, 2, 1,
                               given->numbers + 1, 1, given->size - sizeof(DWORD), 1);
}

static DWORD call_delete(struct arguments *given)
{
    return rip.pfnDeleteInterface(given->numbers[0]);
}

static DWORD call_status(struct arguments *given)
{
    return rip.pfnInterfaceStatus(given->numbers[0], TRUE, given->numbers[1], NULL);
}

/* INDEX ADDRESS MASK [FAR_END] */
static DWORD call_bind(struct arguments *given)
{
    struct {
        IP_ADAPTER_BINDING_INFO head;
        IP_LOCAL_BINDING first;
    } list = {{.AddressCount = 1, .RemoteAddress = htonl(given->numbers[3])},
              {htonl(given->numbers[1]), htonl(given->numbers[2])}};

    return rip.pfnInterfaceStatus(given->numbers[0], TRUE, RIS_INTERFACE_ADDRESS_CHANGE, &list);
}

static DWORD call_set(struct arguments *given)
{
    return rip.pfnSetGlobalInfo(given->numbers, 1, given->size, 1);
}

static DWORD call_set_interface(struct arguments *given)
{
    return rip.pfnSetInterfaceInfo(given->numbers[0], given->numbers + 1, 1,
                                   given->size - sizeof(DWORD), 1);
}

/* CAPACITY [INDEX] */
static DWORD call_get(struct arguments *given)
{
    DWORD block[MAX_NUMBERS];
    ULONG capacity = given->numbers[0], index = given->numbers[1], version, size, count;

    const DWORD result =
        index ? rip.pfnGetInterfaceInfo(index, block, &capacity, &version, &size, &count)
              : rip.pfnGetGlobalInfo(block, &capacity, &version, &size, &count);
    printf(" size %lu", capacity);
    for (size_t i = 0; !result && i < size * count / sizeof(DWORD); i++)
        printf(" %lu", block[i]);
    return result;
}

/* Joins the table as another protocol, and counts its clients. */
static DWORD call_bgp(struct arguments *given)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET, .EntityId.EntityProtocolId = MS_IP_BGP};
    RTM_REGN_PROFILE profile;
    UINT clients = 0;

    (void)given;
    const DWORD result = bgp ? 0 : RtmRegisterEntity(&identity, NULL, NULL, FALSE, &profile, &bgp);
    RtmGetRegisteredEntities(bgp, &clients, NULL, NULL);
    printf(" clients %u", clients);
    return result;
}

/* ADDRESS LENGTH */
static DWORD call_bgp_add(struct arguments *given)
{
    RTM_NET_ADDRESS destination = {.AddressFamily = AF_INET, .NumBits = (USHORT)given->numbers[1]};
    RTM_ROUTE_INFO route = {.PrefInfo = {.Metric = 900, .Preference = 15},
                            .BelongsToViews = RTM_VIEW_MASK_UCAST};
    RTM_ROUTE_CHANGE_FLAGS change = 0;
    const u_long bits = htonl(given->numbers[0]);

    memcpy(destination.AddrBits, &bits, sizeof bits);
    bgp_route = NULL;
    return RtmAddRouteToDest(bgp, &bgp_route, &destination, &route, INFINITE, NULL, 0, NULL,
                             &change);
}

/* Deletes the last one added. */
static DWORD call_bgp_delete(struct arguments *given)
{
    RTM_ROUTE_CHANGE_FLAGS change;

    (void)given;
    return RtmDeleteRouteToDest(bgp, bgp_route, &change);
}

static const struct {
    const char *name;
    DWORD (*call)(struct arguments *given);
} calls[] = {
    {"register", call_register}, {"start", call_start},
    {"complete", call_complete}, {"stop", call_stop},
    {"add", call_add},           {"delete", call_delete},
    {"status", call_status},     {"bind", call_bind},
    {"set", call_set},           {"set-interface", call_set_interface},
    {"get", call_get},           {"bgp", call_bgp},
    {"bgp-add", call_bgp_add},   {"bgp-delete", call_bgp_delete},
};

static void run_line(char *line)
{
    struct arguments given = {0};
    size_t count = 0;

    line[strcspn(line, "\n")] = 0;
    printf("%s:", line);
    const char *name = strtok(line, " ");
    for (const char *word; count < MAX_NUMBERS && (word = strtok(NULL, " "));)
        given.numbers[count++] = strtoul(word, NULL, 0);
    given.size = (ULONG)(count * sizeof(DWORD));

    for (size_t i = 0; name && i < ARRAYSIZE(calls); i++) {
        if (!strcmp(name, calls[i].name))
            printf(" -> %lu", calls[i].call(&given));
    }
    printf("\n");
    fflush(stdout);
}

int main(int argc, char **argv)
{
    char line[256];

    register_protocol = (PREGISTER_PROTOCOL)(void (*)(void))GetProcAddress(
        LoadLibraryA(argv[argc - 1]), REGISTER_PROTOCOL_ENTRY_POINT_STRING);
    if (!register_protocol) {
        fprintf(stderr, "cannot load the protocol: error %lu\n", GetLastError());
        return 1;
    }
    while (fgets(line, sizeof line, stdin))
        run_line(line);
    return 0;
}
