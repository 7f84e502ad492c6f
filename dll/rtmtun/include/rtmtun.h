/*
 * The types of the functions that rtmtun.dll exports, which are those of Wintun's API. A program
 * loads the DLL as wintun.dll, and finds each function with GetProcAddress. A function that fails
 * gives NULL or 0, and sets the last error. docs/tunnels.md has the rules.
 */
#ifndef RTMTUN_H
#define RTMTUN_H

#include <winsock2.h>

#include <windows.h>

#include <ifdef.h>

#define WINTUN_MIN_RING_CAPACITY 0x20000
#define WINTUN_MAX_RING_CAPACITY 0x4000000
#define WINTUN_MAX_IP_PACKET_SIZE 0xFFFF

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rtmtun_adapter *WINTUN_ADAPTER_HANDLE;
typedef struct rtmtun_session *WINTUN_SESSION_HANDLE;

typedef enum {
    WINTUN_LOG_INFO,
    WINTUN_LOG_WARN,
    WINTUN_LOG_ERR
} WINTUN_LOGGER_LEVEL;

/* The time is a FILETIME. */
typedef void(CALLBACK *WINTUN_LOGGER_CALLBACK)(WINTUN_LOGGER_LEVEL level, DWORD64 time,
                                               LPCWSTR message);

typedef WINTUN_ADAPTER_HANDLE WINAPI WINTUN_CREATE_ADAPTER_FUNC(LPCWSTR name, LPCWSTR type,
                                                                const GUID *guid);
typedef WINTUN_ADAPTER_HANDLE WINAPI WINTUN_OPEN_ADAPTER_FUNC(LPCWSTR name);
typedef void WINAPI WINTUN_CLOSE_ADAPTER_FUNC(WINTUN_ADAPTER_HANDLE adapter);
typedef BOOL WINAPI WINTUN_DELETE_DRIVER_FUNC(void);
typedef void WINAPI WINTUN_GET_ADAPTER_LUID_FUNC(WINTUN_ADAPTER_HANDLE adapter, NET_LUID *luid);
typedef DWORD WINAPI WINTUN_GET_RUNNING_DRIVER_VERSION_FUNC(void);
typedef void WINAPI WINTUN_SET_LOGGER_FUNC(WINTUN_LOGGER_CALLBACK logger);

typedef WINTUN_SESSION_HANDLE WINAPI WINTUN_START_SESSION_FUNC(WINTUN_ADAPTER_HANDLE adapter,
                                                               DWORD capacity);
typedef void WINAPI WINTUN_END_SESSION_FUNC(WINTUN_SESSION_HANDLE session);
typedef HANDLE WINAPI WINTUN_GET_READ_WAIT_EVENT_FUNC(WINTUN_SESSION_HANDLE session);

/* Any number of threads may call these four at once. */
typedef BYTE *WINAPI WINTUN_RECEIVE_PACKET_FUNC(WINTUN_SESSION_HANDLE session, DWORD *size);
typedef void WINAPI WINTUN_RELEASE_RECEIVE_PACKET_FUNC(WINTUN_SESSION_HANDLE session,
                                                       const BYTE *packet);
typedef BYTE *WINAPI WINTUN_ALLOCATE_SEND_PACKET_FUNC(WINTUN_SESSION_HANDLE session, DWORD size);
typedef void WINAPI WINTUN_SEND_PACKET_FUNC(WINTUN_SESSION_HANDLE session, const BYTE *packet);

#ifdef __cplusplus
}
#endif

#endif
