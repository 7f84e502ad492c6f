#include "rtm-run/tunnel/pump.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "rtm-run/base/loop.h"
#include "rtm-run/base/procfs.h"
#include "rtm-run/tunnel/copier.h"
#include "rtm-run/wine/children.h"
#include "rtm-run/wine/wine.h"

/* It begins as the pump's does, so children.c spares the porter too. */
#define PORTER_NAME PUMP_NAME "-fd"

enum {
    READS_PER_TURN = 64,
    BYTES_PER_BELL = RING_MIN_CAPACITY / 8,
};

/* All that the pump's process has. */
struct work {
    int device;
    int lifeline;
    int receive_bell;
    int send_bell;
    _Atomic uint64_t *drops;
    struct copier copier;
    struct device_packet packet;
};

static _Noreturn void give_up(const char *deed)
{
    say("a tunnel's pump cannot %s: %s", deed, last_error());
    _exit(EXIT_TROUBLE);
}

/* The kernel counts the packets that it refuses, as it does while the link is down. */
static void write_packet(struct joiner *joiner, struct device_packet *packet)
{
    const struct work *work = OWNER_OF(joiner, struct work, copier.joiner);

    if (write(work->device, device_bytes(packet), sizeof packet->header + packet->size) < 0 &&
        errno == EBADFD)
        _exit(EXIT_SUCCESS);
}

static bool read_packet(struct work *work)
{
    struct device_packet *packet = &work->packet;
    const ssize_t size =
        read(work->device, device_bytes(packet), sizeof packet->header + sizeof packet->bytes);

    if (size < 0 && errno == EBADFD)
        _exit(EXIT_SUCCESS); /* somebody has deleted the link */
    packet->size = (uint32_t)((size_t)size - sizeof packet->header);
    return size >= 0;
}

static void ring_client(const struct work *work)
{
    if (ring_needs_bell(&work->copier.rings->at[RING_RECEIVE]) &&
        write(work->receive_bell, "", 1) < 0)
        return; /* the client has closed its bell, or has not heard it yet */
}

/* A bell costs the client a call of Wine's server, so small packets share one. */
static void receive_some(struct work *work)
{
    struct copier *copier = &work->copier;
    uint32_t announced = copier->receive_tail;

    for (uint32_t count = 0; count < READS_PER_TURN && read_packet(work); count++) {
        copier_receive(copier, &work->packet);
        if (copier->receive_tail - announced >= BYTES_PER_BELL) {
            ring_client(work);
            announced = copier->receive_tail;
        }
    }
    if (copier->receive_tail != announced)
        ring_client(work);
    atomic_store_explicit(work->drops, copier->drops, memory_order_relaxed);
}

static void send_some(struct work *work)
{
    if (copier_send(&work->copier))
        return;
    say("a program has overwritten its tunnel's ring");
    _exit(EXIT_TROUBLE);
}

static _Noreturn void copy_packets(struct work *work)
{
    struct rings *rings = work->copier.rings;
    struct pollfd files[] = {{work->device, POLLIN, 0}, {work->send_bell, POLLIN, 0}};
    uint8_t chimes[64];

    while (!atomic_load(&rings->is_ending)) {
        if (!copier_has_sends(&work->copier))
            atomic_store(&rings->at[RING_SEND].is_armed, true);
        if (poll(files, COUNT_OF(files), copier_has_sends(&work->copier) ? 0 : -1) < 0)
            continue;
        atomic_store(&rings->at[RING_SEND].is_armed, false);
        send_some(work);
        if (files[0].revents)
            receive_some(work);
        if (files[1].revents && read(work->send_bell, chimes, sizeof chimes) < 0)
            give_up("read its bell");
    }
    while (copier_has_sends(&work->copier))
        send_some(work);
    close(work->receive_bell);
    for (;;)
        pause();
}

static void close_others(const struct work *work)
{
    DIR *listing = opendir("/proc/self/fd");

    if (!listing)
        give_up("list its descriptors");
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
        uint32_t number;

        if (parse_decimal(entry->d_name, &number) && number != STDERR_FILENO &&
            (int)number != work->device && (int)number != work->lifeline &&
            (int)number != dirfd(listing))
            close((int)number);
    }
    closedir(listing);
}

/* The seals keep a client from cutting the memory short, which would kill the pump with SIGBUS. */
static int make_rings(struct copier *copier)
{
    const size_t size = rings_bytes(copier->capacity);
    const int file = memfd_create("rings", MFD_ALLOW_SEALING);

    if (file < 0 || ftruncate(file, (off_t)size) != 0 ||
        fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)
        give_up("make its rings");
    copier->rings = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (copier->rings == MAP_FAILED)
        give_up("map its rings");
    return file;
}

/* /proc may belong to another PID namespace, where the process has another number. */
static uint32_t number_in_proc(void)
{
    char text[sizeof "4294967295"] = "";
    uint32_t number;

    if (readlink("/proc/self", text, sizeof text - 1) < 0 || !parse_decimal(text, &number))
        give_up("find itself in /proc");
    return number;
}

static void die_with(pid_t parent)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(EXIT_TROUBLE);
}

/* Wine may open the files in /proc only of a dumpable process that has no capability. */
static _Noreturn void become_porter(const struct work *work, pid_t pump, int report)
{
    close(work->device);
    close(work->lifeline);
    munmap((void *)(uintptr_t)work->drops, sizeof *work->drops);
    die_with(pump);
    if (prctl(PR_SET_NAME, PORTER_NAME) != 0 || prctl(PR_SET_DUMPABLE, 1) != 0)
        give_up("show its files");

    const uint32_t number = number_in_proc();

    if (write(report, &number, sizeof number) < 0)
        give_up("show its files");
    for (;;)
        pause();
}

/* Returns once the client has opened the files, which it shows by ringing. */
static void hand_files_over(const struct work *work, struct tunnel_session *session)
{
    const pid_t pump = getpid();
    int report[2];
    const pid_t porter = pipe(report) == 0 ? fork() : -1;

    if (porter < 0)
        give_up("start a process");
    if (porter == 0)
        become_porter(work, pump, report[1]);
    close(report[1]);
    if (read(report[0], &session->porter, sizeof session->porter) != sizeof session->porter)
        _exit(EXIT_TROUBLE);
    close(report[0]);
    if (write(work->lifeline, session, sizeof *session) < 0)
        give_up("reach rtm-run");
    while (poll(&(struct pollfd){work->send_bell, POLLIN, 0}, 1, -1) < 0) {
    }
    kill(porter, SIGKILL);
    waitpid(porter, NULL, 0);
}

static _Noreturn void become_pump(struct work *work, pid_t run)
{
    int receive_bell[2];
    int send_bell[2];

    close_others(work);
    if (prctl(PR_SET_NAME, PUMP_NAME) != 0 || setsid() < 0 || prctl(PR_SET_DUMPABLE, 0) != 0 ||
        !privilege_drop_all())
        give_up("give up its privileges");
    die_with(run);
    if (pipe2(receive_bell, O_NONBLOCK) != 0 || pipe2(send_bell, O_NONBLOCK) != 0)
        give_up("make its bells");
    close(receive_bell[0]);
    work->receive_bell = receive_bell[1];
    work->send_bell = send_bell[0];

    struct tunnel_session session = {
        .descriptors = {[TUNNEL_RINGS] = (uint32_t)make_rings(&work->copier),
                        [TUNNEL_RECEIVE_BELL] = (uint32_t)work->receive_bell,
                        [TUNNEL_SEND_BELL] = (uint32_t)work->send_bell}};

    while (read_packet(work)) {
        /* These were meant for the last session. */
    }
    hand_files_over(work, &session);
    copy_packets(work);
}

static bool fork_pump(struct pump *pump, const struct device *device, uint32_t capacity)
{
    const pid_t run = getpid();
    int lifeline[2];

    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return false;
    pump->process = fork();
    if (pump->process == 0) {
        static struct work work;

        work.device = device->descriptor;
        work.copier.is_ethernet = device->is_tap;
        work.lifeline = lifeline[1];
        work.drops = pump->drops;
        work.copier.capacity = capacity;
        work.copier.joiner.emit = write_packet;
        become_pump(&work, run);
    }
    close_keeping_errno(lifeline[1]);
    pump->lifeline = pump->process < 0 ? close_keeping_errno(lifeline[0]) : lifeline[0];
    return pump->process > 0;
}

bool pump_start(struct pump *pump, const struct device *device, uint32_t capacity,
                struct tunnel_session *session)
{
    pump->drops =
        mmap(NULL, sizeof *pump->drops, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pump->drops == MAP_FAILED || !fork_pump(pump, device, capacity)) {
        say("cannot start a tunnel's pump: %s", last_error());
        if (pump->drops != MAP_FAILED)
            munmap((void *)(uintptr_t)pump->drops, sizeof *pump->drops);
        return false;
    }
    if (read(pump->lifeline, session, sizeof *session) == sizeof *session)
        return true;
    pump_stop(pump);
    return false;
}

void pump_stop(const struct pump *pump)
{
    struct pollfd lifeline = {.fd = pump->lifeline};

    /* A pump that has ended may have been reaped, and its number given to another process. */
    if (poll(&lifeline, 1, 0) == 0 && kill(pump->process, SIGKILL) == 0)
        waitpid(pump->process, NULL, 0);
    close(pump->lifeline);
    munmap((void *)(uintptr_t)pump->drops, sizeof *pump->drops);
}
