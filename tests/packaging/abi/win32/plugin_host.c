/* Loads plugin.dll. With an argument it frees it again; without, it exits in mid-callback. */
#include <stdio.h>
#include <windows.h>

typedef BOOL WINAPI start_function(DWORD milliseconds);

int main(int argc, char **argv)
{
    static HMODULE plugin;

    plugin = LoadLibraryA("plugin.dll");

    start_function *start = (start_function *)(void (*)(void))GetProcAddress(plugin, "start");

    (void)argv;
    if (!start || !start(argc > 1 ? 0 : INFINITE))
        return 1;
    if (argc > 1) {
        FreeLibrary(plugin);
        while (GetModuleHandleA("rtm.dll"))
            Sleep(10);
        puts("unloaded");
    }
    /* 32-bit Wine 8 can crash if another thread starts or ends just as the process exits. */
    Sleep(500);
    return 0;
}
