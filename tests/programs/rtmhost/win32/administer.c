/*
 * Usage: administer.exe running|stored TRANSPORT global|client|INTERFACE [TYPE=HEX]...
 *
 * Sets a block to these entries, or with none prints its entries in that form. A call that fails
 * is named with its status, and ends the program.
 */
#include "stock.h"

#include <mprapi.h>

#define MUST(call, ...) succeed(#call, call(__VA_ARGS__))

/* A get fills it, and a set sends it. */
static struct {
    DWORD transport;
    wchar_t place[MAX_INTERFACE_NAME_LEN + 1];
    bool is_global;
    bool is_interface;
    BYTE *block;
    DWORD size;
} job;

static void succeed(const char *call, DWORD status)
{
    if (status != NO_ERROR) {
        record("%s: %lu", call, status);
        exit(EXIT_FAILURE);
    }
}

static void add_entry(const char *word)
{
    static BYTE data[1024];
    char *hex = NULL;
    const DWORD type = strtoul(word, &hex, 0);
    DWORD size = 0;
    void *block = job.block;

    for (hex++; hex[0] && hex[1] && size < sizeof data; hex += 2)
        data[size++] = (BYTE)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16);
    if (!block)
        MUST(MprInfoCreate, 1, &block);
    MUST(MprInfoBlockAdd, block, type, size, 1, data, &block);
    job.block = block;
    job.size = MprInfoBlockQuerySize(block);
}

/* Only the first four bytes of each. */
static void print_entries(void)
{
    const DWORD *words = (const DWORD *)job.block;

    EXPECT(words[1] == job.size);
    for (const DWORD *entry = &words[3]; entry < &words[3 + 4 * words[2]]; entry += 4) {
        char hex[16] = "";

        for (DWORD i = 0; i < entry[1] * entry[2] && i < 4; i++)
            APPEND(hex, "%02x", job.block[entry[3] + i]);
        record(entry[0] > 0xFFFF ? "0x%lx=%s" : "%lu=%s", entry[0], hex);
    }
}

static void ask_running_router(void)
{
    MPR_SERVER_HANDLE server = NULL;
    HANDLE link = NULL;

    MUST(MprAdminServerConnect, NULL, &server);
    if (job.is_interface)
        MUST(MprAdminInterfaceGetHandle, server, job.place, &link, FALSE);

    if (link && job.block)
        MUST(MprAdminInterfaceTransportSetInfo, server, link, job.transport, job.block, job.size);
    else if (link)
        MUST(MprAdminInterfaceTransportGetInfo, server, link, job.transport, &job.block, &job.size);
    else if (job.block && job.is_global)
        MUST(MprAdminTransportSetInfo, server, job.transport, job.block, job.size, NULL, 0);
    else if (job.block)
        MUST(MprAdminTransportSetInfo, server, job.transport, NULL, 0, job.block, job.size);
    else if (job.is_global)
        MUST(MprAdminTransportGetInfo, server, job.transport, &job.block, &job.size, NULL, NULL);
    else
        MUST(MprAdminTransportGetInfo, server, job.transport, NULL, NULL, &job.block, &job.size);
}

static void ask_registry(void)
{
    MPR_INTERFACE_0 wanted = {.fEnabled = TRUE, .dwIfType = ROUTER_IF_TYPE_DEDICATED};
    HANDLE config = NULL;
    HANDLE link = NULL;
    HANDLE transport = NULL;

    MUST(MprConfigServerConnect, NULL, &config);
    if (job.is_interface) {
        wcscpy(wanted.wszInterfaceName, job.place);
        MUST(MprConfigInterfaceCreate, config, 0, (BYTE *)&wanted, &link);
        MUST(MprConfigInterfaceTransportAdd, config, link, job.transport, NULL, job.block, job.size,
             &transport);
        MUST(MprConfigInterfaceTransportGetInfo, config, link, transport, &job.block, &job.size);
        return;
    }
    MUST(MprConfigTransportGetHandle, config, job.transport, &transport);
    MUST(MprConfigTransportSetInfo, config, transport, job.is_global ? job.block : NULL, job.size,
         job.is_global ? NULL : job.block, job.size, NULL);
    MUST(MprConfigTransportGetInfo, config, transport, job.is_global ? &job.block : NULL, &job.size,
         job.is_global ? NULL : &job.block, &job.size, NULL);
}

int main(int count, char *arguments[])
{
    if (count < 4)
        return EXIT_FAILURE;
    job.transport = strtoul(arguments[2], NULL, 0);
    job.is_global = strcmp(arguments[3], "global") == 0;
    job.is_interface = !job.is_global && strcmp(arguments[3], "client") != 0;
    MultiByteToWideChar(CP_ACP, 0, arguments[3], -1, job.place, MAX_INTERFACE_NAME_LEN);
    for (int i = 4; i < count; i++)
        add_entry(arguments[i]);

    if (strcmp(arguments[1], "running") == 0)
        ask_running_router();
    else
        ask_registry();
    if (count == 4)
        print_entries();
    return EXIT_SUCCESS;
}
