/* Checks whose iphlpapi.dll is loaded, and words its errors as Windows' programs do. */
#include "ip_helper.h"

bool check_ip_helper(struct problem *problem)
{
    static bool has_passed;

    if (has_passed)
        return true;
    if (is_wines_own(GetModuleHandleW(L"iphlpapi.dll")))
        return fail(problem, "the iphlpapi.dll in use is Wine's, which cannot change routes: "
                             "run rtm-install --ip-helper");
    if (PRIVATE_CALL(RtmWineHasRun) && PRIVATE_CALL(RtmWineIsDryRun) &&
        PRIVATE_CALL(RtmWineChangeRoutes))
        has_passed = true;
    return has_passed ||
           fail(problem,
                "the iphlpapi.dll in use is an older release's: run rtm-install --ip-helper");
}

bool changes_are_allowed(void)
{
    return PRIVATE_CALL(RtmWineHasRun)();
}

bool changes_are_pretended(void)
{
    return PRIVATE_CALL(RtmWineIsDryRun)();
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
