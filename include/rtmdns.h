/*
 * IP Helper's calls for an interface's DNS settings. MinGW's -liphlpapi has them, but its older
 * headers do not. The native library has no IP Helper, so there this header is empty.
 */
#ifndef RTMDNS_H
#define RTMDNS_H

#include <stddef.h>

#ifdef _WIN32

#include <ws2tcpip.h>

#include <iphlpapi.h>

#ifndef DNS_INTERFACE_SETTINGS_VERSION1

#define DNS_INTERFACE_SETTINGS_VERSION1 1
#define DNS_INTERFACE_SETTINGS_VERSION2 2

#define DNS_SETTING_IPV6 0x0001
#define DNS_SETTING_NAMESERVER 0x0002
#define DNS_SETTING_SEARCHLIST 0x0004
#define DNS_SETTING_REGISTRATION_ENABLED 0x0008
#define DNS_SETTING_REGISTER_ADAPTER_NAME 0x0010
#define DNS_SETTING_DOMAIN 0x0020
#define DNS_SETTINGS_ENABLE_LLMNR 0x0080
#define DNS_SETTINGS_QUERY_ADAPTER_NAME 0x0100
#define DNS_SETTING_PROFILE_NAMESERVER 0x0200
#define DNS_SETTING_SUPPLEMENTAL_SEARCH_LIST 0x0800

typedef struct _DNS_INTERFACE_SETTINGS {
    ULONG Version;
    ULONG64 Flags;
    PWSTR Domain;
    PWSTR NameServer;
    PWSTR SearchList;
    ULONG RegistrationEnabled;
    ULONG RegisterAdapterName;
    ULONG EnableLLMNR;
    ULONG QueryAdapterName;
    PWSTR ProfileNameServer;
} DNS_INTERFACE_SETTINGS;

typedef struct _DNS_INTERFACE_SETTINGS_EX {
    DNS_INTERFACE_SETTINGS SettingsV1;
    ULONG DisableUnconstrainedQueries;
    PWSTR SupplementalSearchList;
} DNS_INTERFACE_SETTINGS_EX;

#ifdef __cplusplus
extern "C" {
#endif

DWORD WINAPI GetInterfaceDnsSettings(GUID Interface, DNS_INTERFACE_SETTINGS *Settings);
DWORD WINAPI SetInterfaceDnsSettings(GUID Interface, const DNS_INTERFACE_SETTINGS *Settings);
VOID WINAPI FreeInterfaceDnsSettings(DNS_INTERFACE_SETTINGS *Settings);

#ifdef __cplusplus
}
#endif

#endif

#ifndef DNS_INTERFACE_SETTINGS_VERSION3

#define DNS_INTERFACE_SETTINGS_VERSION3 3

#define DNS_SETTING_DOH 0x1000
#define DNS_SETTING_DOH_PROFILE 0x2000

typedef struct _DNS_INTERFACE_SETTINGS3 {
    ULONG Version;
    ULONG64 Flags;
    PWSTR Domain;
    PWSTR NameServer;
    PWSTR SearchList;
    ULONG RegistrationEnabled;
    ULONG RegisterAdapterName;
    ULONG EnableLLMNR;
    ULONG QueryAdapterName;
    PWSTR ProfileNameServer;
    ULONG DisableUnconstrainedQueries;
    PWSTR SupplementalSearchList;
    ULONG cServerProperties;
    struct _DNS_SERVER_PROPERTY *ServerProperties;
    ULONG cProfileServerProperties;
    struct _DNS_SERVER_PROPERTY *ProfileServerProperties;
} DNS_INTERFACE_SETTINGS3;

#endif

#endif /* _WIN32 */

#endif
