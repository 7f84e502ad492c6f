#include "lib/debug/channel.h"

#include <string.h>

#include "lib/os/inspect.h"
#include "lib/os/os.h"

enum {
    EVERY_CLASS = (1 << LOG_CLASS_COUNT) - 1,
    DEFAULT_CLASSES = 1 << LOG_CLASS_FIXME | 1 << LOG_CLASS_ERR,
    SETTING_SIZE = 1024,
};

static const char *const class_names[LOG_CLASS_COUNT] = {"fixme", "err", "warn", "trace"};

bool debug_on;
static log_classes classes_on = DEFAULT_CLASSES;
static bool shows_thread;

/* 0 if there is none of that name. */
static log_classes class_named(const char *name)
{
    for (enum log_class class = 0; class < LOG_CLASS_COUNT; class ++) {
        if (strcmp(name, class_names[class]) == 0)
            return (log_classes)(1U << class);
    }
    return 0;
}

/* As in Wine, what is said of the channel by name outranks what is said later of all. */
struct choice {
    log_classes classes;
    bool named;
};

static bool is_either(const char *word, const char *one, const char *other)
{
    return strcmp(word, one) == 0 || strcmp(word, other) == 0;
}

/* An item with no sign. False if it means nothing here. */
static bool apply_short_form(struct choice *choice, const char *item)
{
    const log_classes class = class_named(item);

    if (class)
        choice->classes |= (log_classes)(2 * class - 1); /* and the graver ones */
    else if (is_either(item, "rtm", "all") || is_either(item, "1", "on"))
        choice->classes = EVERY_CLASS;
    else if (is_either(item, "0", "off"))
        choice->classes = 0;
    else
        return false;
    return true;
}

/* [CLASS]+CHANNEL or [CLASS]-CHANNEL. Other channels are passed over. */
static bool apply_item(struct choice *choice, char *item)
{
    char *sign = strpbrk(item, "+-");

    if (!sign)
        return apply_short_form(choice, item);

    const bool turn_on = *sign == '+';
    const char *channel = sign + 1;

    *sign = '\0';

    const log_classes meant = *item ? class_named(item) : EVERY_CLASS;

    *sign = turn_on ? '+' : '-';
    if (strcmp(channel, "tid") == 0)
        shows_thread = turn_on;
    choice->named |= strcmp(channel, "rtm") == 0 && meant != 0;
    if (strcmp(channel, choice->named ? "rtm" : "all") == 0)
        choice->classes = turn_on ? choice->classes | meant : choice->classes & (log_classes)~meant;
    return meant != 0 && *channel != '\0';
}

static void apply_setting(char *setting)
{
    struct choice choice = {classes_on, false};

    for (char *at = setting; *at; at++) {
        if (*at >= 'A' && *at <= 'Z')
            *at += 'a' - 'A';
    }
    while (*setting) {
        char *item = setting;

        setting += strcspn(setting, ", ");
        if (*setting)
            *setting++ = '\0';
        if (*item && !apply_item(&choice, item))
            debug_log(LOG_CLASS_ERR, "RTM_DEBUG", "\"%s\" is not understood: try warn+rtm or +rtm",
                      item);
    }
    classes_on = choice.classes;
}

/* Before the constructors of a program that the native library is linked into. */
__attribute__((constructor(101), cold)) static void open_channel(void)
{
    const uint32_t last_error = os_last_error();
    char setting[SETTING_SIZE];

    os_log_open("rtm", &classes_on);
    if (os_environment("RTM_DEBUG", setting, sizeof setting))
        apply_setting(setting);
    debug_on =
        (debug_shows(LOG_CLASS_WARN) || debug_shows(LOG_CLASS_TRACE)) && os_thread_note_open();
    os_set_last_error(last_error);
}

/* The DLL may be loaded again and again. At exit, another DLL may yet call it. */
__attribute__((destructor(101), cold)) static void close_channel(void)
{
    if (debug_on && !os_process_is_exiting())
        os_thread_note_close();
}

bool debug_shows(enum log_class class)
{
    return (classes_on >> class & 1) != 0;
}

void debug_log(enum log_class class, const char *function, const char *format, ...)
{
    if (!debug_shows(class))
        return;

    const uint32_t last_error = os_last_error();
    struct debug_text line = {0};
    va_list values;

    if (!os_log_header(class, function)) {
        if (shows_thread)
            debug_add(&line, "%04x:", (uint32_t)os_thread_self());
        debug_add(&line, "%s:rtm:%s ", class_names[class], function);
    }
    va_start(values, format);
    debug_add_list(&line, format, values);
    va_end(values);
    if (line.length == DEBUG_TEXT_SIZE - 1)
        line.length -= (uint32_t)sizeof "...";
    debug_add(&line, line.chars[line.length] ? "...\n" : "\n");
    os_log_write(line.chars);
    os_set_last_error(last_error);
}
