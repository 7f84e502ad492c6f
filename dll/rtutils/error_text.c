/* The system's words for an error code, in memory that the caller frees. */
#include "line.h"

#include <wchar.h>

DWORD WINAPI RouterGetErrorStringW(DWORD error, LPWSTR *text)
{
    struct line line = {0};

    if (!text)
        return ERROR_INVALID_PARAMETER;
    *text = NULL;
    if (!line_set_error(&line, error))
        return ERROR_MR_MID_NOT_FOUND;
    *text = HeapAlloc(GetProcessHeap(), 0, (line.length + 1) * sizeof(wchar_t));
    if (!*text)
        return ERROR_NOT_ENOUGH_MEMORY;
    wmemcpy(*text, line.text, line.length + 1);
    return NO_ERROR;
}

DWORD WINAPI RouterGetErrorStringA(DWORD error, LPSTR *text)
{
    wchar_t *wide = NULL;

    if (!text)
        return ERROR_INVALID_PARAMETER;
    *text = NULL;

    const DWORD status = RouterGetErrorStringW(error, &wide);
    if (status != NO_ERROR)
        return status;

    const int size = WideCharToMultiByte(CP_ACP, 0, wide, -1, NULL, 0, NULL, NULL);
    *text = HeapAlloc(GetProcessHeap(), 0, (size_t)size);
    if (*text)
        WideCharToMultiByte(CP_ACP, 0, wide, -1, *text, size, NULL, NULL);
    HeapFree(GetProcessHeap(), 0, wide);
    return *text ? NO_ERROR : ERROR_NOT_ENOUGH_MEMORY;
}
