/* Callers' buffers, handles, and the checks of arguments that all the calls share. */
#include "common.h"

/* A handle is a node of one list, which only grows. A router has few names, so it is short. */
struct node {
    struct node *next;
    enum handle_kind kind;
    wchar_t name[];
};

static SRWLOCK lock = SRWLOCK_INIT;
static struct node *nodes;

static struct node *add_node(enum handle_kind kind, const wchar_t *name)
{
    const size_t count = wcslen(name) + 1;
    struct node *node = buffer_allocate(sizeof *node + count * sizeof *name);

    if (node) {
        node->next = nodes;
        node->kind = kind;
        wmemcpy(node->name, name, count);
        nodes = node;
    }
    return node;
}

DWORD handle_for(enum handle_kind kind, const wchar_t *name, HANDLE *handle)
{
    AcquireSRWLockExclusive(&lock);
    struct node *node = nodes;
    while (node && (node->kind != kind || wcscmp(node->name, name) != 0))
        node = node->next;
    if (!node)
        node = add_node(kind, name);
    ReleaseSRWLockExclusive(&lock);

    *handle = node;
    return node ? NO_ERROR : ERROR_NOT_ENOUGH_MEMORY;
}

const wchar_t *handle_name(enum handle_kind kind, const void *handle)
{
    AcquireSRWLockShared(&lock);
    const struct node *node = nodes;
    while (node && node != handle)
        node = node->next;
    ReleaseSRWLockShared(&lock);

    return node && node->kind == kind ? node->name : NULL;
}

bool is_this_machine(const wchar_t *server)
{
    wchar_t own[MAX_COMPUTERNAME_LENGTH + 1];
    DWORD size = ARRAYSIZE(own);

    return !server || server[0] == L'\0' ||
           (GetComputerNameW(own, &size) && _wcsicmp(&server[wcsspn(server, L"\\")], own) == 0);
}

bool is_block(const BYTE *block, DWORD size)
{
    return block && !block_fault(block, size);
}

void clear_block(BYTE **block, DWORD *size)
{
    if (block)
        *block = NULL;
    if (size)
        *size = 0;
}

void withdraw_block(BYTE **block, DWORD *size)
{
    if (block)
        buffer_free(*block);
    clear_block(block, size);
}

DWORD WINAPI MprConfigBufferFree(LPVOID buffer)
{
    buffer_free(buffer);
    return NO_ERROR;
}

DWORD WINAPI MprAdminBufferFree(LPVOID buffer)
{
    buffer_free(buffer);
    return buffer ? NO_ERROR : ERROR_INVALID_PARAMETER;
}

DWORD WINAPI MprInfoDelete(LPVOID block)
{
    return MprAdminBufferFree(block);
}
