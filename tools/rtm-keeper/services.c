/* Asks the service manager, and tells Wine's own services by the mark in their files. */
#include "services.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"

static bool enumerate(SC_HANDLE manager, DWORD state, ENUM_SERVICE_STATUS_PROCESSW **entries,
                      DWORD *count)
{
    DWORD size = 0;
    DWORD needed;

    while (!EnumServicesStatusExW(manager, SC_ENUM_PROCESS_INFO, SERVICE_WIN32, state,
                                  (BYTE *)*entries, size, &needed, count, NULL, NULL)) {
        if (GetLastError() != ERROR_MORE_DATA)
            return false;
        size += needed;
        free(*entries);
        *entries = malloc(size);
        if (!*entries)
            return false;
    }
    return true;
}

/* A text or a list of texts from under the service's key, or NULL. The caller frees it. */
static wchar_t *read_setting(const wchar_t *service, const wchar_t *subkey, const wchar_t *name)
{
    const DWORD types = RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ;
    wchar_t key[2 * MAX_PATH];
    DWORD size = 0;

    swprintf(key, ARRAYSIZE(key), L"System\\CurrentControlSet\\Services\\%ls%ls", service, subkey);
    if (RegGetValueW(HKEY_LOCAL_MACHINE, key, name, types, NULL, NULL, &size) != ERROR_SUCCESS)
        return NULL;

    wchar_t *text = calloc(size + 2 * sizeof *text, 1);

    if (text &&
        RegGetValueW(HKEY_LOCAL_MACHINE, key, name, types, NULL, text, &size) != ERROR_SUCCESS)
        *text = L'\0';
    return text;
}

static bool open_service(struct service *service, SC_HANDLE manager,
                         const ENUM_SERVICE_STATUS_PROCESSW *entry)
{
    const DWORD access = SERVICE_QUERY_CONFIG | SERVICE_QUERY_STATUS | SERVICE_START | SERVICE_STOP;
    const wchar_t *name = entry->lpServiceName;
    union {
        QUERY_SERVICE_CONFIGW fields;
        BYTE bytes[8192]; /* the most that it can take */
    } config;
    DWORD needed;
    SC_HANDLE handle = OpenServiceW(manager, name, access);

    if (!handle || !QueryServiceConfigW(handle, &config.fields, sizeof config, &needed))
        return false;
    /* Wine's service manager stores dependencies, but has no call that tells them. */
    *service = (struct service){.name = _wcsdup(name),
                                .handle = handle,
                                .process = entry->ServiceStatusProcess.dwProcessId,
                                .automatic = config.fields.dwStartType == SERVICE_AUTO_START,
                                .group = read_setting(name, L"", L"Group"),
                                .needed_services = read_setting(name, L"", L"DependOnService"),
                                .needed_groups = read_setting(name, L"", L"DependOnGroup")};
    return service->name != NULL;
}

struct service_list services_list(DWORD state)
{
    SC_HANDLE manager = OpenSCManagerW(NULL, NULL, SC_MANAGER_ENUMERATE_SERVICE);
    ENUM_SERVICE_STATUS_PROCESSW *entries = NULL;
    struct service_list list = {0};
    DWORD count = 0;

    if (manager && enumerate(manager, state, &entries, &count))
        list.services = calloc(count + 1, sizeof *list.services);
    list.complete = list.services != NULL;
    if (!list.complete)
        report_failure(L"list", NULL);
    for (DWORD i = 0; list.services && entries && i < count; i++) {
        if (open_service(&list.services[list.count], manager, &entries[i])) {
            list.count++;
        } else {
            report_failure(L"examine", entries[i].lpServiceName);
            list.complete = false;
        }
    }
    free(entries);
    return list;
}

/* Wine marks each of its files, just after the DOS header. */
static bool is_wines_file(const wchar_t *path)
{
    char start[sizeof(IMAGE_DOS_HEADER) + sizeof "Wine placeholder DLL"] = "";
    const char *mark = start + sizeof(IMAGE_DOS_HEADER);
    FILE *file = _wfopen(path, L"rb");

    if (!file)
        return false;

    const bool whole = fread(start, sizeof start - 1, 1, file) == 1;

    (void)fclose(file);
    return whole &&
           (strcmp(mark, "Wine builtin DLL") == 0 || strcmp(mark, "Wine placeholder DLL") == 0);
}

/* svchost.exe is Wine's, whoever's DLL it runs. */
static bool hosts_foreign_dll(const struct service *service)
{
    wchar_t *dll = read_setting(service->name, L"\\Parameters", L"ServiceDll");
    const bool foreign = dll && !is_wines_file(dll);

    free(dll);
    return foreign;
}

/* The folder says nothing, since others install their services in system32 too. */
bool service_is_wines(const struct service *service)
{
    wchar_t path[MAX_PATH];
    DWORD length = MAX_PATH;
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, service->process);

    if (!process)
        return false;

    const bool named = QueryFullProcessImageNameW(process, 0, path, &length);

    CloseHandle(process);
    return named && is_wines_file(path) && !hosts_foreign_dll(service);
}

static bool is_among(const wchar_t *name, const wchar_t *list)
{
    for (const wchar_t *each = list; name && each && *each; each += wcslen(each) + 1) {
        if (_wcsicmp(each, name) == 0)
            return true;
    }
    return false;
}

bool service_depends_on(const struct service *service, const struct service *other)
{
    return is_among(other->name, service->needed_services) ||
           is_among(other->group, service->needed_groups);
}
