/*
 * Loads a protocol's DLL. When that fails, Windows gives only a code, so most of this file looks
 * for the cause: the wrong architecture, a missing import or a missing entry point.
 */
#include "rtmhost/config/loader.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "lib/base/wine_module.h"
#include "lib/text/wide.h"
#include "rtmhost/base/log.h"

#ifdef _WIN64
#define OWN_MACHINE IMAGE_FILE_MACHINE_AMD64
#define OTHER_MACHINE IMAGE_FILE_MACHINE_I386
#define OTHER_SYSTEM_FOLDER L"\\syswow64"
#define OTHER_ADVICE "it is a 32-bit (x86) DLL: run it with the i686 rtmhost.exe"
#else
#define OWN_MACHINE IMAGE_FILE_MACHINE_I386
#define OTHER_MACHINE IMAGE_FILE_MACHINE_AMD64
#define OTHER_SYSTEM_FOLDER L"\\sysnative"
#define OTHER_ADVICE "it is a 64-bit (x64) DLL: run it with the x86_64 rtmhost.exe"
#endif

bool loader_locate(const char *name, const wchar_t *folder, wchar_t path[PATH_SIZE],
                   struct problem *problem)
{
    const bool is_absolute =
        name[0] == '/' || name[0] == '\\' || (name[0] != '\0' && name[1] == ':');
    const size_t start = is_absolute ? 0 : wcslen(folder);
    wchar_t joined[PATH_SIZE];

    if (name[0] == '\0')
        return fail(problem, "the DLL's name is empty");
    wmemcpy(joined, folder, start);
    if (!to_wide(name, &joined[start], PATH_SIZE - start) ||
        GetFullPathNameW(joined, PATH_SIZE, path, NULL) - 1 >= PATH_SIZE - 1)
        return fail(problem, "the DLL's name is too long, or not a file name");
    if (!strpbrk(name, "/\\:") && GetFileAttributesW(path) == INVALID_FILE_ATTRIBUTES)
        wmemcpy(path, &joined[start], wcslen(&joined[start]) + 1);
    return true;
}

/* Returns 0 for a file that is not a Windows program at all. */
static WORD machine_of(const wchar_t *path)
{
    HANDLE file = CreateFileW(path, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    IMAGE_DOS_HEADER dos = {0};
    IMAGE_NT_HEADERS32 headers = {0};
    DWORD size = 0;

    if (file == INVALID_HANDLE_VALUE)
        return 0;
    if (ReadFile(file, &dos, sizeof dos, &size, NULL) && dos.e_magic == IMAGE_DOS_SIGNATURE &&
        SetFilePointer(file, dos.e_lfanew, NULL, FILE_BEGIN) != INVALID_SET_FILE_POINTER)
        ReadFile(file, &headers, sizeof headers, &size, NULL);
    CloseHandle(file);
    return headers.Signature == IMAGE_NT_SIGNATURE ? headers.FileHeader.Machine : 0;
}

/* Names a DLL that the one at `path` imports, and that cannot be loaded. */
static bool find_missing_import(const wchar_t *path, char name[MAX_PATH])
{
    HMODULE module = LoadLibraryExW(path, NULL, DONT_RESOLVE_DLL_REFERENCES);
    const char *base = (const char *)module;
    bool found = false;

    if (!module)
        return false;

    const IMAGE_NT_HEADERS *headers =
        (const void *)&base[((const IMAGE_DOS_HEADER *)module)->e_lfanew];
    const DWORD imports =
        headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (const IMAGE_IMPORT_DESCRIPTOR *import = (const void *)&base[imports];
         imports != 0 && import->Name != 0 && !found; import++) {
        HMODULE imported = LoadLibraryA(&base[import->Name]);

        (void)snprintf(name, MAX_PATH, "%s", &base[import->Name]);
        found = !imported;
        if (imported)
            FreeLibrary(imported);
    }
    FreeLibrary(module);
    return found;
}

/* A bare name may be in the other architecture's system folder, where its installer put it. */
static bool find_file(const wchar_t *name, wchar_t path[PATH_SIZE])
{
    wchar_t other[MAX_PATH + COUNT_OF(OTHER_SYSTEM_FOLDER)];

    if (SearchPathW(NULL, name, L".dll", PATH_SIZE, path, NULL) - 1 < PATH_SIZE - 1)
        return true;
    wmemcpy(&other[GetWindowsDirectoryW(other, MAX_PATH)], OTHER_SYSTEM_FOLDER,
            COUNT_OF(OTHER_SYSTEM_FOLDER));
    return SearchPathW(other, name, L".dll", PATH_SIZE, path, NULL) - 1 < PATH_SIZE - 1;
}

static bool explain_failure(const wchar_t *name, DWORD error, struct problem *problem)
{
    const struct narrow shown = to_narrow(name);
    const struct narrow reason = error_text(error);
    wchar_t path[PATH_SIZE];
    char import[MAX_PATH];

    if (!find_file(name, path))
        return fail(problem, "cannot find %s", shown.text);

    const WORD machine = machine_of(path);
    if (machine == 0)
        return fail(problem, "%s is not a Windows DLL, or cannot be read", shown.text);
    if (machine == OTHER_MACHINE)
        return fail(problem, OTHER_ADVICE);
    if (machine != OWN_MACHINE)
        return fail(problem, "it is built for a processor other than x86 and x64");
    if (error == ERROR_DLL_INIT_FAILED)
        return fail(problem, "it refused to load: DllMain failed");
    if (find_missing_import(path, import))
        return fail(problem, "it needs %s, which is missing or cannot be loaded", import);
    return fail(problem, "it cannot be loaded (%s)", reason.text);
}

static void warn_of_wine_copy(const char *name)
{
    HMODULE module = GetModuleHandleA(name);

    if (module && is_wines_own(module))
        log_warning("Wine's own %s is loaded, whose functions mostly abort: keep ours beside "
                    "rtmhost.exe",
                    name);
}

void loader_warn_of_wine_copies(void)
{
    warn_of_wine_copy("rtutils.dll");
    warn_of_wine_copy("mprapi.dll");
}

/* GCC leaves the decoration on an x86 export unless it is told not to. */
PREGISTER_PROTOCOL loader_find_entry(HMODULE module)
{
    static const char *const names[] = {"RegisterProtocol", "RegisterProtocol@8",
                                        "_RegisterProtocol@8"};
    FARPROC entry = NULL;

    for (size_t i = 0; i < COUNT_OF(names) && !entry; i++)
        entry = GetProcAddress(module, names[i]);
    return (PREGISTER_PROTOCOL)(void (*)(void))entry;
}

RTM_GET_PROTOCOL_SETTINGS loader_find_settings(HMODULE module)
{
    FARPROC entry = GetProcAddress(module, RTM_SETTINGS_EXPORT);

    if (!entry)
        entry = GetProcAddress(module, RTM_SETTINGS_EXPORT "@4");
    return (RTM_GET_PROTOCOL_SETTINGS)(void (*)(void))entry;
}

void loader_search_beside(const wchar_t *path)
{
    const wchar_t *last_part = wcsrchr(path, L'\\');
    wchar_t folder[PATH_SIZE] = {0};

    if (last_part)
        wmemcpy(folder, path, (size_t)(last_part - path) + 1);
    SetDllDirectoryW(last_part ? folder : NULL);
}

HMODULE loader_load(const wchar_t *path, struct problem *problem)
{
    if (path[0] == L'\0') {
        fail(problem, "no DLL is named for it, and none is installed in the registry");
        return NULL;
    }
    loader_search_beside(path);

    HMODULE module = LoadLibraryW(path);
    if (!module)
        explain_failure(path, GetLastError(), problem);
    return module;
}
