/*
 * The one function that is passed on to Wine's mprapi.dll. It is looked up at each call, because
 * where Wine's DLL is depends on whether ours is installed.
 */
#include "common.h"

typedef DWORD(WINAPI *error_string_function)(DWORD error, LPWSTR *text);

static HMODULE load_from_system_folder(const wchar_t *name)
{
    wchar_t path[2 * MAX_PATH];

    wcscpy(&path[GetSystemDirectoryW(path, MAX_PATH)], name);
    return LoadLibraryW(path);
}

DWORD WINAPI MprAdminGetErrorString(DWORD error, LPWSTR *text)
{
    extern IMAGE_DOS_HEADER __ImageBase;
    DWORD status = ERROR_MR_MID_NOT_FOUND;

    /* install.sh makes this link when it puts ours in the place of Wine's. */
    HMODULE module = load_from_system_folder(L"\\mprapi_wine.dll");
    if (!module)
        module = load_from_system_folder(L"\\mprapi.dll");

    const FARPROC function =
        module && module != (HMODULE)&__ImageBase ? GetProcAddress(module, __func__) : NULL;
    if (function)
        status = ((error_string_function)(void (*)(void))function)(error, text);
    else if (text)
        *text = NULL;

    /* While two DLLs of one name are loaded, whatever loads next could be bound to either. */
    FreeLibrary(module);
    return status;
}
