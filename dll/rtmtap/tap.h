/*
 * rtmtap.sys gives programs the device of TAP-Windows, on a TAP link that rtm-run makes.
 *
 * A driver of Wine's is a DLL in a service's process, so it can use lib/tunnel as rtmtun.dll does.
 * driver.c has the devices and their requests, and includes the kernel's headers, which do not mix
 * with Win32's. tap.c has what an open device does, in Win32's terms.
 *
 * A TAP has a link while it is open, and a session while it is connected. The link is always
 * Ethernet. In IP mode it does without ARP, and the driver strips and adds the header.
 */
#ifndef RTMTAP_TAP_H
#define RTMTAP_TAP_H

#include <stdbool.h>
#include <stdint.h>

enum {
    TAP_GUID_CHARS = 39 /* with the braces and the NUL */
};

enum tap_status {
    TAP_DONE,
    TAP_NO_PACKET,
    TAP_DENIED,
    TAP_BAD_INPUT,
    TAP_TOO_SMALL,
    TAP_OVERFLOW,
    TAP_UNKNOWN_REQUEST,
    TAP_GONE,
    TAP_FAILED,
    TAP_STATUS_COUNT,
};

/* One buffer serves both ways. `count` gets the number of bytes to report. */
struct tap_request {
    uint8_t *bytes;
    uint32_t input_size;
    uint32_t output_size;
    uint32_t count;
};

struct tap;

/* Visits the GUID of each adapter that rtm-install has registered. */
void taps_visit(void (*visit)(const char *guid));

/* Another thread calls `wake` when tap_read may have something new to say. */
enum tap_status tap_open(const char *guid, uint32_t process, void (*wake)(void *context),
                         void *context, struct tap **opened);
void tap_close(struct tap *tap);
enum tap_status tap_control(struct tap *tap, uint32_t code, struct tap_request *request);
enum tap_status tap_write(struct tap *tap, struct tap_request *request);
/* Only this may be called by any thread. */
enum tap_status tap_read(struct tap *tap, struct tap_request *request);

#endif
