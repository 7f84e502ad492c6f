#include "lib/wire/connect.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_PAUSE_MS = 32,
    QUICK_HANDSHAKE_MS = 250,
    ID_SERIAL_BITS = 12,
};

#define ALL_RUN_FOLDER WIRE_RUNS "/" WIRE_ALL_RUN

static_assert(WIRE_FOLDER_BYTES + 1 + WIRE_ID_DIGITS + sizeof WIRE_DOWN_SUFFIX <= OS_MAX_PATH,
              "every path fits");

struct path {
    char text[OS_MAX_PATH];
};

struct id_text {
    char text[WIRE_ID_DIGITS + sizeof WIRE_DOWN_SUFFIX];
};

/* Neither the listener nor a new FIFO is full, unless its run has long been stopped. */
static const atomic_bool never_wait = true;

static struct path path_in(const struct wire_search *search, uint32_t folder, const char *name)
{
    struct path path;

    snprintf(path.text, sizeof path.text, "%s/%s", search->folders[folder], name);
    return path;
}

static struct id_text id_with(uint64_t number, const char *suffix)
{
    struct id_text id;

    snprintf(id.text, sizeof id.text, "%08x%08x%s", (uint32_t)(number >> 32), (uint32_t)number,
             suffix);
    return id;
}

static void add_folder(struct wire_search *search, const char *parent, const char *name)
{
    snprintf(search->folders[search->folder_count++], WIRE_FOLDER_BYTES, "%s%s", parent, name);
}

/* A program may give its child an environment of its own making, as OpenVPN does for route.exe. */
static const char *channel_of_ancestor(void)
{
    static struct os_lock lock;
    static bool is_known;
    static char channel[WIRE_MAX_FOLDER];

    if (!os_lock_acquire_unless_dead(&lock))
        return "";
    if (!is_known && !os_ancestral_environment(WIRE_VARIABLE, channel, sizeof channel))
        channel[0] = '\0';
    is_known = true;
    os_lock_release(&lock);
    return channel;
}

bool wire_search_begin(struct wire_search *search)
{
    char own[WIRE_MAX_FOLDER];
    const bool has_own = os_environment(WIRE_VARIABLE, own, sizeof own) && own[0];

    *search = (struct wire_search){0};
    if (!has_own && !os_path_exists(WIRE_RUNS))
        return false;
    return wire_search_for(search, has_own ? own : channel_of_ancestor());
}

bool wire_search_for(struct wire_search *search, const char *channel)
{
    *search = (struct wire_search){.has_variable = channel[0] != '\0'};
    if (search->has_variable) {
        const char *last_slash = strrchr(channel, '/');
        const char *name = last_slash ? last_slash + 1 : channel;

        search->only_dry = strncmp(name, WIRE_DRY_STEM, strlen(WIRE_DRY_STEM)) == 0;
        add_folder(search, "", channel);
        add_folder(search, WIRE_RUNS "/", name);
    }
    add_folder(search, "", ALL_RUN_FOLDER);
    return search->has_variable || os_path_exists(ALL_RUN_FOLDER);
}

void wire_search_in(struct wire_search *search, const char *parent, const char *name)
{
    *search = (struct wire_search){0};
    add_folder(search, parent, name);
}

static bool is_dry(const struct wire_search *search, uint32_t folder)
{
    return os_path_exists(path_in(search, folder, WIRE_DRY_FLAG).text);
}

bool wire_run_is_dry(const struct wire_search *search)
{
    return is_dry(search, search->found);
}

static bool open_listener(struct wire_search *search, struct os_fifo *listener)
{
    for (uint32_t folder = 0; folder < search->folder_count; folder++) {
        if ((!search->only_dry || is_dry(search, folder)) &&
            os_fifo_open(path_in(search, folder, WIRE_LISTENER).text, OS_FIFO_WRITING, listener)) {
            search->found = folder;
            return true;
        }
    }
    return false;
}

bool wire_run_listens(struct wire_search *search)
{
    struct os_fifo listener;

    if (!open_listener(search, &listener))
        return false;
    os_fifo_close(&listener);
    return true;
}

static bool found_run_imports(const struct wire_search *search)
{
    return os_path_exists(path_in(search, search->found, WIRE_IMPORT_FLAG).text);
}

bool wire_run_imports(struct wire_search *search)
{
    return wire_run_listens(search) && found_run_imports(search);
}

/* An id includes the time, because Wine's processes and native ones are numbered apart. */
static uint64_t new_id(void)
{
    static atomic_uint serial;

    return (uint64_t)os_process_id() << 32 | (uint32_t)os_utc_time() << ID_SERIAL_BITS |
           atomic_fetch_add(&serial, 1) % (1U << ID_SERIAL_BITS);
}

/* False if no run listens. If the id is lost, the next try writes it again. */
static bool send_id(struct wire_search *search)
{
    struct os_fifo listener;

    if (!open_listener(search, &listener))
        return false;
    if (search->id == 0) {
        search->id = new_id();
        search->began_ms = os_monotonic_ms();
    }
    os_fifo_write(&listener, (const uint8_t *)id_with(search->id, "\n").text, WIRE_ID_DIGITS + 1,
                  &never_wait);
    os_fifo_close(&listener);
    return true;
}

static bool open_end(const struct wire_search *search, const char *suffix, enum os_fifo_end end,
                     struct os_fifo *fifo)
{
    return os_fifo_open(path_in(search, search->found, id_with(search->id, suffix).text).text, end,
                        fifo);
}

static bool greet(const struct wire_search *search, const struct greeting *greeting,
                  struct wire_connection *connection)
{
    const enum os_fifo_end writing = search->blocking ? OS_FIFO_BLOCKING_WRITING : OS_FIFO_WRITING;
    const enum os_fifo_end reading = search->blocking ? OS_FIFO_BLOCKING_READING : OS_FIFO_READING;

    if (!open_end(search, WIRE_UP_SUFFIX, writing, &connection->up))
        return false;
    if (open_end(search, WIRE_DOWN_SUFFIX, reading, &connection->down)) {
        connection->id = search->id;
        connection->imports = found_run_imports(search);
        if (os_fifo_write(&connection->up, (const uint8_t *)greeting, sizeof *greeting,
                          &never_wait))
            return true;
        os_fifo_close(&connection->down);
    }
    os_fifo_close(&connection->up);
    return false;
}

enum wire_outcome wire_connect(struct wire_search *search, const struct greeting *greeting,
                               uint32_t patience_ms, const atomic_bool *hurry,
                               struct wire_connection *connection)
{
    atomic_uint never_woken = 0;

    if (!send_id(search)) {
        search->id = 0;
        return WIRE_NO_RUN;
    }

    const uint64_t deadline = os_monotonic_ms() + patience_ms;

    for (uint32_t pause_ms = 1;;) {
        /* Read first, so that the run is not blamed for a delay of this thread's. */
        const uint64_t now = os_monotonic_ms();

        if (greet(search, greeting, connection))
            break;
        if (now >= deadline || (*hurry && now >= search->began_ms + QUICK_HANDSHAKE_MS))
            return WIRE_UNANSWERED;
        os_word_wait(&never_woken, 0, pause_ms);
        if (pause_ms < LONGEST_PAUSE_MS)
            pause_ms *= 2;
    }
    search->id = 0;
    return WIRE_CONNECTED;
}

void wire_disconnect(const struct wire_connection *connection)
{
    os_fifo_close(&connection->up);
    os_fifo_close(&connection->down);
}

void wire_interrupt(const struct wire_search *search, uint64_t id)
{
    const struct path path = path_in(search, search->found, id_with(id, WIRE_DOWN_SUFFIX).text);
    struct os_fifo down;

    if (!os_fifo_open(path.text, OS_FIFO_WRITING, &down))
        return;
    os_fifo_write(&down, &(const uint8_t){0}, 1, &never_wait);
    os_fifo_close(&down);
}
