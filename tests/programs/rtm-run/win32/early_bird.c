/* A client DLL that registers and looks for 10.1.0.0/16 in its DllMain, where no thread can start.
 */
#include <rtmv2.h>
#include <stdio.h>

BOOL WINAPI DllMain(HINSTANCE instance, DWORD reason, LPVOID reserved);

// cppcheck-suppress constParameter ; the signature is the loader's
BOOL WINAPI DllMain(HINSTANCE instance, DWORD reason, LPVOID reserved)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET, .EntityId.EntityProtocolId = 99};
    RTM_NET_ADDRESS wanted = {AF_INET, 16, {10, 1}};
    RTM_REGN_PROFILE profile;
    RTM_ENTITY_HANDLE entity;
    RTM_DEST_INFO dest;

    (void)instance, (void)reserved;
    if (reason != DLL_PROCESS_ATTACH)
        return TRUE;
    if (RtmRegisterEntity(&identity, NULL, NULL, FALSE, &profile, &entity) ||
        RtmGetExactMatchDestination(entity, &wanted, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST, &dest))
        return FALSE;
    puts("DllMain found a route");
    fflush(stdout);
    return RtmReleaseDestInfo(entity, &dest) == NO_ERROR;
}
