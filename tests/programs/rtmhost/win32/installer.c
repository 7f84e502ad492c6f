/*
 * Usage: installer.exe DLL ID [restart]
 *
 * Sets up a protocol whose DLL is in the system folder, in the steps of a vendor's installer. Its
 * data is four zero bytes. Like such installers, it tests pointers and handles, not statuses.
 */
#include "stock.h"

#include <mprapi.h>

static void write_key(const char *dll, DWORD id)
{
    static const char key[] =
        "Software\\Microsoft\\Router\\CurrentVersion\\RouterManagers\\Ip\\Vendor";

    EXPECT(RegSetKeyValueA(HKEY_LOCAL_MACHINE, key, "DLLName", REG_SZ, dll,
                           (DWORD)strlen(dll) + 1) == NO_ERROR);
    EXPECT(RegSetKeyValueA(HKEY_LOCAL_MACHINE, key, "ProtocolId", REG_DWORD, &id, sizeof id) ==
           NO_ERROR);
}

static bool reaches(SC_HANDLE service, DWORD state)
{
    SERVICE_STATUS status = {0};

    for (int i = 0; i < 1200 && QueryServiceStatus(service, &status); i++, Sleep(50)) {
        if (status.dwCurrentState == state)
            return true;
    }
    return false;
}

static void restart_service(void)
{
    SC_HANDLE manager = OpenSCManagerA(NULL, NULL, SC_MANAGER_ALL_ACCESS);
    SC_HANDLE service = OpenServiceA(manager, "RemoteAccess", SERVICE_ALL_ACCESS);
    SERVICE_STATUS status;

    if (service) {
        EXPECT(ControlService(service, SERVICE_CONTROL_STOP, &status));
        EXPECT(reaches(service, SERVICE_STOPPED));
        EXPECT(StartServiceA(service, 0, NULL));
        EXPECT(reaches(service, SERVICE_RUNNING));
        CloseServiceHandle(service);
    }
    record(service ? "restarted" : "no service");
    CloseServiceHandle(manager);
}

static void add_protocol(DWORD id)
{
    MPR_SERVER_HANDLE server = NULL;
    HANDLE configuration = NULL;
    HANDLE transport = NULL;
    BYTE *fetched = NULL;
    DWORD size = 0;
    DWORD data = 0;
    void *old = NULL;
    void *without = NULL;
    void *with = NULL;

    if (MprAdminServerConnect(NULL, &server) == NO_ERROR &&
        MprAdminTransportGetInfo(server, PID_IP, &fetched, &size, NULL, NULL) == NO_ERROR) {
        MprInfoDuplicate(fetched, &old);
        MprAdminBufferFree(fetched);
    }
    MprConfigServerConnect(NULL, &configuration);
    MprConfigTransportGetHandle(configuration, PID_IP, &transport);
    if (!old) {
        MprConfigTransportGetInfo(configuration, transport, &fetched, &size, NULL, NULL, NULL);
        MprInfoDuplicate(fetched, &old);
        MprConfigBufferFree(fetched);
    }

    MprInfoBlockRemove(old, id, &without);
    MprInfoBlockAdd(without ? without : old, id, sizeof data, 1, (BYTE *)&data, &with);
    MprInfoDelete(old);
    MprInfoDelete(without);

    size = MprInfoBlockQuerySize(with);
    if (server)
        record("running: %lu", MprAdminTransportSetInfo(server, PID_IP, with, size, NULL, 0));
    if (transport && with)
        record("stored: %lu",
               MprConfigTransportSetInfo(configuration, transport, with, size, NULL, 0, NULL));
    MprInfoDelete(with);
    MprAdminServerDisconnect(server);
    MprConfigServerDisconnect(configuration);
}

int main(int count, char *arguments[])
{
    if (count < 3)
        return EXIT_FAILURE;

    const DWORD id = strtoul(arguments[2], NULL, 0);
    write_key(arguments[1], id);
    if (count > 3)
        restart_service();
    add_protocol(id);
    return EXIT_SUCCESS;
}
