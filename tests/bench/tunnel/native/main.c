/*
 * Usage: bench-tunnel ROW [LINK]
 *
 * Measures traffic from 10.9.0.1 to 10.9.0.2, which a reflector sends back with the addresses
 * swapped. Given a TUN link, it is that reflector too, and takes one packet at a time.
 */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/meters.h"

enum {
    OWN = 0x0A090001,
    FAR = 0x0A090002,
    SMALL_BYTES = 64 - 28,
    IN_FLIGHT = 64,
    SOURCE_OFFSET = 12,
};

static const double trial_seconds = 1;
static uint8_t bytes[1 << 18];

static pid_t start_reflector(const char *link)
{
    struct ifreq request = {.ifr_flags = IFF_TUN | IFF_NO_PI};
    const int device = open("/dev/net/tun", O_RDWR);

    snprintf(request.ifr_name, sizeof request.ifr_name, "%s", link);
    must_hold(ioctl(device, TUNSETIFF, &request) == 0, "the link opens");

    const pid_t process = fork();

    for (ssize_t size; process == 0 && (size = read(device, bytes, sizeof bytes)) > 0;) {
        uint32_t addresses[2];

        memcpy(addresses, bytes + SOURCE_OFFSET, sizeof addresses);
        memcpy(bytes + SOURCE_OFFSET, (uint32_t[]){addresses[1], addresses[0]}, sizeof addresses);
        must_hold(write(device, bytes, (size_t)size) == size, "a packet is written");
    }
    must_hold(process > 0, "the reflector runs");
    return process;
}

/* Gives a bound socket, and the address at which the reflector shows it. */
static int bound_socket(int type, struct sockaddr_in *far)
{
    const int made = socket(AF_INET, type, 0);

    *far = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr.s_addr = htonl(OWN)};
    must_hold(bind(made, (struct sockaddr *)far, sizeof *far) == 0 &&
                  getsockname(made, (struct sockaddr *)far, &(socklen_t){sizeof *far}) == 0 &&
                  setsockopt(made, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 5},
                             sizeof(struct timeval)) == 0,
              "a socket is bound");
    far->sin_addr.s_addr = htonl(FAR);
    return made;
}

static double tcp_megabits(void)
{
    struct sockaddr_in far;
    const int listener = bound_socket(SOCK_STREAM, &far);
    const int sender = socket(AF_INET, SOCK_STREAM, 0);
    uint64_t total = 0;

    must_hold(listen(listener, 1) == 0 && connect(sender, (struct sockaddr *)&far, sizeof far) == 0,
              "TCP connects");

    const int receiver = accept(listener, NULL, NULL);
    const double start = seconds_now();
    const pid_t process = fork();

    if (process == 0) {
        while (seconds_now() < start + trial_seconds)
            must_hold(write(sender, bytes, sizeof bytes) > 0, "TCP sends");
        _exit(0);
    }
    close(sender);
    for (ssize_t size; (size = read(receiver, bytes, sizeof bytes)) != 0; total += (uint64_t)size)
        must_hold(size > 0, "TCP receives");
    waitpid(process, NULL, 0);
    return (double)total * 8e-6 / (seconds_now() - start);
}

static double datagrams_a_second(uint32_t in_flight)
{
    struct sockaddr_in far;
    const int own = bound_socket(SOCK_DGRAM, &far);
    const double start = seconds_now();
    uint32_t sent = 0;
    uint32_t received = 0;

    must_hold(connect(own, (struct sockaddr *)&far, sizeof far) == 0, "UDP connects");
    for (; seconds_now() < start + trial_seconds; received++) {
        for (; sent - received < in_flight; sent++)
            must_hold(write(own, bytes, SMALL_BYTES) == SMALL_BYTES, "UDP sends");
        must_hold(read(own, bytes, sizeof bytes) == SMALL_BYTES, "UDP receives");
    }
    return received / (seconds_now() - start);
}

int main(int count, char **arguments)
{
    must_hold(count >= 2, "a row is named");

    const pid_t reflector = count > 2 ? start_reflector(arguments[2]) : 0;

    print_figure(arguments[1], "TCP Mbit/s", tcp_megabits());
    print_figure(arguments[1], "round trip us", 1e6 / datagrams_a_second(1));
    print_figure(arguments[1], "small packets a ms", datagrams_a_second(IN_FLIGHT) / 1e3);
    if (reflector > 0 && kill(reflector, SIGKILL) == 0)
        waitpid(reflector, NULL, 0);
    return 0;
}
