/* Holds that a mirrored table's end lets rtm.dll go. Prints "unloaded" if so. */
#include <rtmv2.h>
#include <stdbool.h>
#include <stdio.h>

#define EXPORT_OF(dll, name) ((__typeof__(name) *)(void (*)(void))GetProcAddress(dll, #name))

static bool visit(void)
{
    HMODULE dll = LoadLibraryA("rtm.dll");
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET, .EntityId.EntityProtocolId = 14};
    RTM_REGN_PROFILE profile;
    RTM_ENTITY_HANDLE entity;

    return dll &&
           !EXPORT_OF(dll, RtmRegisterEntity)(&identity, NULL, NULL, FALSE, &profile, &entity) &&
           !EXPORT_OF(dll, RtmDeregisterEntity)(entity) && FreeLibrary(dll);
}

int main(void)
{
    for (int round = 0; round < 10; round++) {
        if (!visit())
            return 1;
        /* The closing call waits only so long for the thread, and the machine may be busy. */
        for (int tenths = 0; GetModuleHandleA("rtm.dll"); tenths++) {
            if (tenths == 600)
                return 1;
            Sleep(100);
        }
    }
    puts("unloaded");
    return 0;
}
