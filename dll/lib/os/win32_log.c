/* Wine's functions are looked up at run time, so that the DLL still loads on Windows. */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <stdio.h>
#include <string.h>

#include "lib/os/log.h"

struct wine_channel {
    uint8_t flags;
    char name[15];
};

typedef uint8_t(__cdecl *wine_flags_function)(struct wine_channel *channel);
typedef int(__cdecl *wine_header_function)(int class, struct wine_channel *channel,
                                           const char *function);
typedef int(__cdecl *wine_output_function)(const char *text);
typedef void (*any_function)(void);

/* With every flag set, Wine takes it for a channel that it has yet to look up. */
static struct wine_channel wine_channel = {.flags = UINT8_MAX};
static wine_header_function wine_header;
static wine_output_function wine_output;

static any_function from_ntdll(const char *name)
{
    return (any_function)GetProcAddress(GetModuleHandleW(L"ntdll.dll"), name);
}

void os_log_open(const char *channel, log_classes *classes)
{
    wine_flags_function get_flags = (wine_flags_function)from_ntdll("__wine_dbg_get_channel_flags");

    if (!get_flags)
        return;
    wine_header = (wine_header_function)from_ntdll("__wine_dbg_header");
    wine_output = (wine_output_function)from_ntdll("__wine_dbg_output");
    snprintf(wine_channel.name, sizeof wine_channel.name, "%s", channel);
    *classes = get_flags(&wine_channel);
}

bool os_log_header(enum log_class class, const char *function)
{
    return wine_header && wine_output && wine_header((int)class, &wine_channel, function) != -1;
}

void os_log_write(const char *line)
{
    DWORD written;

    if (wine_output)
        wine_output(line);
    /* A service or a window's program has no standard error. */
    else if (!WriteFile(GetStdHandle(STD_ERROR_HANDLE), line, (DWORD)strlen(line), &written, NULL))
        OutputDebugStringA(line);
}
