/*
 * The recorder's named settings, which it has under the id WORDY_ID, for IPv4 only. The block is
 * each value and then a '|'. The name "set" takes any values, "inherit" copies the first byte of
 * the protocol's block, "hang" never returns, and others are refused. A value that begins with 's'
 * is a secret.
 */
#include "recorder.h"

#include "../../../../include/rtmsettings.h"

enum {
    WORDY_ID = 40
};

static int32_t refuse(RTM_SETTINGS_FAULT *fault, uint32_t line, const char *text, const char *word)
{
    fault->Line = line;
    snprintf(fault->Message, sizeof fault->Message, "%s%s", text, word);
    return 0;
}

static int32_t WINAPI parse(const RTM_SETTINGS_SCOPE *scope, const RTM_SETTINGS_LINE *lines,
                            uint32_t count, uint8_t *block, uint32_t *size,
                            RTM_SETTINGS_FAULT *fault)
{
    *size = 0;
    for (const RTM_SETTINGS_LINE *line = lines; line < lines + count; line++) {
        if (strcmp(line->Words[0], "hang") == 0)
            Sleep(INFINITE);
        if (strcmp(line->Words[0], "inherit") == 0 && scope->ProtocolBlockSize > 0)
            block[(*size)++] = scope->ProtocolBlock[0];
        else if (strcmp(line->Words[0], "set") != 0)
            return refuse(fault, line->Number, "unknown setting ", line->Words[0]);
        for (uint32_t i = 1; i < line->WordCount; i++)
            *size += (uint32_t)sprintf((char *)&block[*size], "%s|", line->Words[i]);
    }
    return 1;
}

static int32_t WINAPI check(const RTM_SETTINGS_SCOPE *scope, const uint8_t *block, uint32_t size,
                            RTM_SETTINGS_FAULT *fault)
{
    (void)scope;
    return size == 0 || block[0] != BAD_DATA || refuse(fault, 0, "a bad block", "");
}

static void WINAPI describe(const RTM_SETTINGS_SCOPE *scope, const uint8_t *block, uint32_t size,
                            RTM_SETTINGS_WRITER write, void *context)
{
    char text[256] = "";
    const char *words[16] = {"set"};
    RTM_SETTINGS_LINE line = {0, 1, words};

    (void)scope;
    memcpy(text, block, size);
    for (char *word = text, *end; (end = strchr(word, '|')); word = end + 1) {
        *end = '\0';
        words[line.WordCount++] = *word == 's' ? NULL : word;
    }
    write(context, &line);
}

__declspec(dllexport) const RTM_PROTOCOL_SETTINGS *WINAPI RtmGetProtocolSettings(uint32_t id);

const RTM_PROTOCOL_SETTINGS *WINAPI RtmGetProtocolSettings(uint32_t id)
{
    static const RTM_PROTOCOL_SETTINGS offer = {.Version = 1,
                                                .Families = RTM_SETTINGS_IPV4,
                                                .Parse = parse,
                                                .Check = check,
                                                .Describe = describe};

    return id == WORDY_ID ? &offer : NULL;
}
