#include "rtmtap/opener.h"

#include <string.h>
#include <windows.h>
#include <winternl.h>

#include "lib/os/os.h"

enum {
    /* A WoW64 process has its 32-bit PEB one page after the other. */
    WOW64_PEB_OFFSET = 0x1000,
    MAX_ENVIRONMENT_BYTES = 4 << 20,
    KERNEL_MODE = 0,
};

/* Where the PEB has the process's parameters, and where those have the environment. */
struct layout {
    uint32_t pointer_size;
    uint32_t parameters;
    uint32_t environment;
    uint32_t environment_size;
};

/* The header that declares it cannot be included beside windows.h. */
NTSTATUS NTAPI ObOpenObjectByPointer(void *object, ULONG attributes, void *access_state,
                                     ACCESS_MASK access, void *type, CCHAR mode, HANDLE *handle);

static const struct layout layout_32 = {4, 0x10, 0x48, 0x290};
static const struct layout layout_64 = {8, 0x20, 0x80, 0x3F0};

/* NULL if it cannot be read. */
static const char *pointer_at(HANDLE process, const struct layout *layout, const char *address)
{
    const char *pointer = NULL;

    ReadProcessMemory(process, address, (void *)&pointer, layout->pointer_size, NULL);
    return pointer;
}

static void find_channel(HANDLE process, char channel[WIRE_MAX_FOLDER])
{
    static const WCHAR start[] = L"" WIRE_VARIABLE "=";
    const size_t start_length = ARRAYSIZE(start) - 1;
    PROCESS_BASIC_INFORMATION about = {0};
    BOOL is_wow64 = FALSE;

    NtQueryInformationProcess(process, ProcessBasicInformation, &about, sizeof about, NULL);
    IsWow64Process(process, &is_wow64);

    const struct layout *layout = is_wow64 || sizeof(void *) == 4 ? &layout_32 : &layout_64;
    const char *peb = (const char *)about.PebBaseAddress + (is_wow64 ? WOW64_PEB_OFFSET : 0);
    const char *parameters = pointer_at(process, layout, peb + layout->parameters);
    const size_t size = (size_t)pointer_at(process, layout, parameters + layout->environment_size);
    WCHAR *block = size <= MAX_ENVIRONMENT_BYTES ? os_alloc(size + 3 * sizeof *block) : NULL;

    if (!block)
        return;
    ReadProcessMemory(process, pointer_at(process, layout, parameters + layout->environment), block,
                      size, NULL);
    for (const WCHAR *entry = block; *entry; entry += wcslen(entry) + 1) {
        if (wcsncmp(entry, start, start_length) == 0)
            WideCharToMultiByte(CP_UTF8, 0, entry + start_length, -1, channel, WIRE_MAX_FOLDER - 1,
                                NULL, NULL);
    }
    os_free(block);
}

struct opener opener_find(uint32_t process_id)
{
    HANDLE process = OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, process_id);
    struct opener opener = {0};
    WCHAR path[MAX_PATH];
    DWORD length = ARRAYSIZE(path);

    if (!process)
        return opener;
    find_channel(process, opener.channel);
    if (QueryFullProcessImageNameW(process, 0, path, &length) && wcsrchr(path, L'\\'))
        WideCharToMultiByte(CP_UTF8, 0, wcsrchr(path, L'\\') + 1, -1, opener.program,
                            sizeof opener.program - 1, NULL, NULL);
    CloseHandle(process);
    return opener;
}

bool opener_has_closed(void *file)
{
    OBJECT_BASIC_INFORMATION about = {0};
    HANDLE own;

    if (!NT_SUCCESS(ObOpenObjectByPointer(file, 0, NULL, 0, NULL, KERNEL_MODE, &own)))
        return false;
    NtQueryObject(own, ObjectBasicInformation, &about, sizeof about, NULL);
    CloseHandle(own);
    return about.HandleCount == 1;
}
