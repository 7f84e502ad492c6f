/* Checks whose iphlpapi.dll is loaded, and words its errors as Windows' programs do. */
#include "ip_helper.h"

typedef BOOL(WINAPI *private_export)(void);

/* Exports of our own iphlpapi.dll. Importing them would keep a program from starting with Wine's.
 */
static private_export has_run;
static private_export is_dry_run;

bool check_ip_helper(struct problem *problem)
{
    HMODULE module = GetModuleHandleW(L"iphlpapi.dll");

    if (is_wines_own(module))
        return fail(problem, "the iphlpapi.dll in use is Wine's, which cannot change routes: "
                             "run install.sh --ip-helper");
    has_run = (private_export)(void (*)(void))GetProcAddress(module, "RtmWineHasRun");
    is_dry_run = (private_export)(void (*)(void))GetProcAddress(module, "RtmWineIsDryRun");
    return (has_run && is_dry_run) ||
           fail(problem,
                "the iphlpapi.dll in use is an older release's: run install.sh --ip-helper");
}

bool changes_are_allowed(void)
{
    return has_run();
}

bool changes_are_pretended(void)
{
    return is_dry_run();
}

struct narrow reason_for(uint32_t error)
{
    switch (error) {
    case ERROR_OBJECT_ALREADY_EXISTS:
        return (struct narrow){"The object already exists."};
    case ERROR_NOT_FOUND:
        return (struct narrow){"Element not found."};
    case ERROR_INVALID_PARAMETER:
        return (struct narrow){"The parameter is incorrect."};
    case ERROR_ACCESS_DENIED:
        return (struct narrow){"Access is denied."};
    case ELEVATION_REQUIRED:
        return (struct narrow){"The requested operation requires elevation."};
    default:
        return error_text(error);
    }
}

uint32_t refuse(uint32_t error, struct problem *hint, const char *why)
{
    fail(hint, "%s", why);
    return error;
}
