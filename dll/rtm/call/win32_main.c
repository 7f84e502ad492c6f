/* The DLL's entry point, which frees every table when the DLL is unloaded. */
#include <rtmv2.h>

#include "core/access/registration.h"

BOOL WINAPI DllMain(HINSTANCE instance, DWORD reason, LPVOID process_is_exiting);

// cppcheck-suppress constParameter ; the signature is the loader's
BOOL WINAPI DllMain(HINSTANCE instance, DWORD reason, LPVOID process_is_exiting)
{
    if (reason == DLL_PROCESS_ATTACH)
        DisableThreadLibraryCalls(instance);
    /* At exit other threads were killed wherever they stood, so the tables are left alone. */
    else if (reason == DLL_PROCESS_DETACH && !process_is_exiting)
        registrations_abandon();
    return TRUE;
}
