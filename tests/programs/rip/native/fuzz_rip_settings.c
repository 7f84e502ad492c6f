/*
 * The input is tried as a block and as lines of words. Whatever is accepted must mean the same when
 * it has been described and parsed again, and a fault must name a line that there is.
 */
#include "rip/settings.h"
#include "rtmsettings.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LINES = 600,
    WORDS_PER_LINE = 10,
    TEXT_SIZE = 64 * 1024,
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
const RTM_PROTOCOL_SETTINGS *RtmGetProtocolSettings(uint32_t protocol_id);

struct text {
    size_t size;
    char at[TEXT_SIZE];
};

struct block {
    uint32_t size;
    uint8_t at[RTM_SETTINGS_MAX_BLOCK];
};

/* Settings are never hashed. */
// NOLINTNEXTLINE(readability-non-const-parameter): packet.h's prototype
bool digest_compute(const struct key *key, const uint8_t *bytes, size_t size, uint8_t *digest)
{
    (void)key, (void)bytes, (void)size, (void)digest;
    abort();
}

static void write_line(void *context, const RTM_SETTINGS_LINE *line)
{
    struct text *text = context;

    for (uint32_t i = 0; i < line->WordCount; i++) {
        const char *word = line->Words[i] ? line->Words[i] : "x";
        const size_t length = strlen(word);

        assert(text->size + length + 1 < TEXT_SIZE);
        memcpy(text->at + text->size, word, length + 1);
        text->size += length;
        text->at[text->size++] = i + 1 < line->WordCount ? ' ' : '\n';
    }
}

static bool parse(const RTM_SETTINGS_SCOPE *scope, const void *text, size_t size,
                  struct block *block)
{
    static RTM_SETTINGS_LINE lines[MAX_LINES];
    static const char *words[MAX_LINES][WORDS_PER_LINE];
    char *copy = calloc(size + 1, 1);
    uint32_t count = 0, in_line = 0;
    RTM_SETTINGS_FAULT fault;

    assert(copy);
    memcpy(copy, text, size);
    for (size_t i = 0, start = 0; i < size && count < MAX_LINES; i++) {
        const char end = copy[i];

        if (end != ' ' && end != '\n')
            continue;
        copy[i] = '\0';
        if (in_line < WORDS_PER_LINE)
            words[count][in_line++] = copy + start;
        start = i + 1;
        if (end == '\n') {
            lines[count] = (RTM_SETTINGS_LINE){count + 1, in_line, words[count]};
            count++;
            in_line = 0;
        }
    }
    const bool parsed =
        RtmGetProtocolSettings(8)->Parse(scope, lines, count, block->at, &block->size, &fault);
    assert(parsed || (fault.Line >= 1 && fault.Line <= count && fault.Message[0] != '\0'));
    free(copy);
    return parsed;
}

/* The secrets become the one that write_line puts in their place. */
static void read_without_secrets(enum scope scope, const uint8_t *bytes, size_t size,
                                 struct block *block)
{
    struct settings settings;
    struct auth *auth = &settings.iface.auth;
    struct problem problem;

    const bool good = block_read(scope, bytes, size, &settings, &problem);
    assert(good);
    if (auth_has_password(auth))
        memcpy(auth->password, (char[PASSWORD_SIZE]){"x"}, PASSWORD_SIZE);
    for (size_t i = 0; i < auth->key_count; i++) {
        struct key *key = &auth->keys[i];

        *key = (struct key){key->id, key->algorithm, 1, "x"};
    }
    block->size = (uint32_t)block_write(scope, &settings, block->at);
}

static bool check_block(const RTM_SETTINGS_SCOPE *scope, const uint8_t *bytes, size_t size)
{
    static struct text text;
    static struct block meant, again;
    const RTM_PROTOCOL_SETTINGS *rip = RtmGetProtocolSettings(8);
    RTM_SETTINGS_FAULT fault;

    text.size = 0;
    rip->Describe(scope, bytes, (uint32_t)size, write_line, &text);
    if (!rip->Check(scope, bytes, (uint32_t)size, &fault)) {
        assert(text.size == 0 && fault.Line == 0);
        return false;
    }
    read_without_secrets(scope->Kind == RTM_SETTINGS_PROTOCOL ? SCOPE_PROTOCOL : SCOPE_INTERFACE,
                         bytes, size, &meant);
    const bool parsed = parse(scope, text.at, text.size, &again);
    assert(parsed && again.size == meant.size && memcmp(again.at, meant.at, meant.size) == 0);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static struct block block;

    for (uint32_t kind = RTM_SETTINGS_PROTOCOL; kind <= RTM_SETTINGS_INTERFACE; kind++) {
        const RTM_SETTINGS_SCOPE scope = {.Family = RTM_SETTINGS_IPV4, .Kind = kind};

        check_block(&scope, bytes, size);
        if (parse(&scope, bytes, size, &block)) {
            const bool good = check_block(&scope, block.at, block.size);
            assert(good);
        }
    }
    return 0;
}
