/*
 * The names by which a program finds and drives rtmtap.sys, which are those of TAP-Windows.
 * docs/tunnels.md has the rules.
 */
#ifndef RTMTAP_H
#define RTMTAP_H

/* A device's path is the first, the adapter's GUID in braces, and the second. */
#define USERMODEDEVICEDIR "\\\\.\\Global\\"
#define TAP_WIN_SUFFIX ".tap"

/* Under HKEY_LOCAL_MACHINE. */
#define ADAPTER_KEY \
    "SYSTEM\\CurrentControlSet\\Control\\Class\\{4D36E972-E325-11CE-BFC1-08002BE10318}"
#define NETWORK_CONNECTIONS_KEY \
    "SYSTEM\\CurrentControlSet\\Control\\Network\\{4D36E972-E325-11CE-BFC1-08002BE10318}"

#define RTMTAP_IOCTL(number) (0x220000 + 4 * (number))

#define TAP_WIN_IOCTL_GET_MAC RTMTAP_IOCTL(1)
#define TAP_WIN_IOCTL_GET_VERSION RTMTAP_IOCTL(2)
#define TAP_WIN_IOCTL_GET_MTU RTMTAP_IOCTL(3)
#define TAP_WIN_IOCTL_GET_INFO RTMTAP_IOCTL(4)
#define TAP_WIN_IOCTL_CONFIG_POINT_TO_POINT RTMTAP_IOCTL(5)
#define TAP_WIN_IOCTL_SET_MEDIA_STATUS RTMTAP_IOCTL(6)
#define TAP_WIN_IOCTL_CONFIG_DHCP_MASQ RTMTAP_IOCTL(7)
#define TAP_WIN_IOCTL_GET_LOG_LINE RTMTAP_IOCTL(8)
#define TAP_WIN_IOCTL_CONFIG_DHCP_SET_OPT RTMTAP_IOCTL(9)
#define TAP_WIN_IOCTL_CONFIG_TUN RTMTAP_IOCTL(10)
#define TAP_WIN_IOCTL_PRIORITY_BEHAVIOR RTMTAP_IOCTL(11)

#endif
