/*
 * Usage: admin.exe VERB TRANSPORT INTERFACE [ENTRY...]
 *
 * Sends the running router one request, and prints the status and each entry of the reply. An entry
 * is TYPE=HEX, or TYPE= for none. "fetched" stands for the block that the verb before VERB gets,
 * and "cut" takes the last byte off the block.
 *
 * "admin.exe hold" keeps the service open for as long as the file "holding" exists.
 * "admin.exe short" sends one byte in place of a request.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include "lib/router/admin.h"
#include "lib/router/block.h"

enum {
    ROOM = 1024 * 1024,
    MAX_ENTRIES = 512,
};

static struct {
    struct admin_request head;
    uint8_t block[ROOM];
} request;

static struct {
    struct admin_reply head;
    uint8_t block[ROOM];
} reply;

static void exchange(uint32_t verb)
{
    DWORD size = 0;

    request.head.verb = verb;
    if (!CallNamedPipeW(ADMIN_PIPE, &request, sizeof request.head + request.head.block_size, &reply,
                        sizeof reply, &size, ADMIN_ROUTER_MILLISECONDS)) {
        printf("no answer: %lu\n", GetLastError());
        exit(EXIT_FAILURE);
    }
}

static struct info_entry parse_entry(const char *word)
{
    char *hex = NULL;
    const uint32_t type = strtoul(word, &hex, 0);
    const uint32_t size = (uint32_t)strlen(++hex) / 2;
    static uint8_t room[ROOM];
    static size_t used;
    uint8_t *data = &room[used];

    for (size_t i = 0; i < size; i++)
        room[used++] = (uint8_t)strtoul((const char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16);
    return (struct info_entry){type, size, size > 0, data};
}

static int hold_service(void)
{
    SC_HANDLE service = OpenServiceA(OpenSCManagerA(NULL, NULL, SC_MANAGER_CONNECT), "RemoteAccess",
                                     SERVICE_QUERY_STATUS);

    puts(service ? "held" : "missing");
    fflush(stdout);
    while (GetFileAttributesA("holding") != INVALID_FILE_ATTRIBUTES)
        Sleep(20);
    return CloseServiceHandle(service) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int send_one_byte(void)
{
    DWORD size = 0;

    CallNamedPipeW(ADMIN_PIPE, &request, 1, &reply, sizeof reply, &size, ADMIN_ROUTER_MILLISECONDS);
    printf("%lu bytes", size);
    return EXIT_SUCCESS;
}

int main(int count, char **arguments)
{
    static struct info_entry entries[MAX_ENTRIES];
    const uint32_t verb = strtoul(arguments[1], NULL, 0);
    size_t entry_count = 0;

    if (strcmp(arguments[1], "hold") == 0)
        return hold_service();
    if (strcmp(arguments[1], "short") == 0)
        return send_one_byte();
    request.head.version = ADMIN_VERSION;
    request.head.transport = strtoul(arguments[2], NULL, 0);
    MultiByteToWideChar(CP_UTF8, 0, arguments[3], -1, request.head.interface_name, ADMIN_NAME_SIZE);
    for (int i = 4; i < count; i++) {
        if (strcmp(arguments[i], "fetched") == 0) {
            exchange(verb - 1);
            for (uint32_t j = 0; j < block_entry_count(reply.block); j++)
                entries[entry_count++] = block_entry(reply.block, j);
        } else if (strcmp(arguments[i], "cut") != 0) {
            entries[entry_count++] = parse_entry(arguments[i]);
        }
    }
    if (count > 4) {
        block_write(&(struct block_edit){.entries = entries, .count = entry_count}, request.block);
        request.head.block_size =
            block_size(request.block) - (strcmp(arguments[count - 1], "cut") == 0);
    }
    exchange(verb);
    printf("status %u", reply.head.status);
    for (uint32_t i = 0; reply.head.block_size > 0 && i < block_entry_count(reply.block); i++) {
        const struct info_entry entry = block_entry(reply.block, i);

        printf(" 0x%x=", entry.type);
        for (size_t j = 0; j < entry.item_size * entry.item_count && j < 4; j++)
            printf("%02x", entry.data[j]);
    }
    return EXIT_SUCCESS;
}
