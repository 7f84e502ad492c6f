/*
 * Named settings for a routing-protocol DLL. Windows has no such header.
 *
 * A router manager hands a protocol its settings as blocks of bytes, whose layout only the protocol
 * knows. A DLL that exports RtmGetProtocolSettings, undecorated, lets the manager make those blocks
 * from lines such as "cost 5", check them before it uses them, and show them without their secrets.
 *
 * The manager may call these functions on any thread, at any time: before RegisterProtocol, while
 * the protocol runs, or in a process where it never will. So they depend only on their arguments,
 * change nothing, log nothing, and keep no pointer that they are given. All text is UTF-8.
 */
#ifndef RTMSETTINGS_H
#define RTMSETTINGS_H

#include <stdint.h>

#ifdef _WIN32
#define RTM_SETTINGS_CALL __stdcall
#else
#define RTM_SETTINGS_CALL
#endif

#define RTM_SETTINGS_EXPORT "RtmGetProtocolSettings"
#define RTM_SETTINGS_VERSION 2U

#define RTM_SETTINGS_MAX_BLOCK 65536U /* the room that Parse has for a block, in bytes */
#define RTM_SETTINGS_MESSAGE_SIZE 256U

/* Address families. */
#define RTM_SETTINGS_IPV4 1U
#define RTM_SETTINGS_IPV6 2U

/* Whose block it is: the one for StartProtocol and SetGlobalInfo, or one for an interface. */
#define RTM_SETTINGS_PROTOCOL 1U
#define RTM_SETTINGS_INTERFACE 2U

typedef struct RTM_SETTINGS_SCOPE {
    uint32_t Family; /* one of the protocol's Families */
    uint32_t Kind;   /* RTM_SETTINGS_PROTOCOL or RTM_SETTINGS_INTERFACE */

    /*
     * For an interface, the protocol's block, from which it may inherit. That block has passed
     * Check, and may be empty. When it changes, the manager parses and checks the interfaces' anew.
     * For the protocol itself these are NULL and 0.
     */
    const uint8_t *ProtocolBlock;
    uint32_t ProtocolBlockSize;
} RTM_SETTINGS_SCOPE;

/* One setting: its name and then its values, with quotes and comments already removed. */
typedef struct RTM_SETTINGS_LINE {
    uint32_t Number;    /* in the manager's file, from 1 */
    uint32_t WordCount; /* at least 1 */
    const char *const *Words;
} RTM_SETTINGS_LINE;

typedef struct RTM_SETTINGS_FAULT {
    uint32_t Line; /* the Number of the line at fault, or 0 if it is no one line */

    /* Ends with a NUL, and holds no secret. It may quote a word, which the manager must escape. */
    char Message[RTM_SETTINGS_MESSAGE_SIZE];
} RTM_SETTINGS_FAULT;

/* Takes a line from Describe. Its Number is 0, and a NULL among its Words stands for a secret. */
typedef void(RTM_SETTINGS_CALL *RTM_SETTINGS_WRITER)(void *Context, const RTM_SETTINGS_LINE *Line);

/* Later versions only add members at the end. Only WarnOfNoInterface may be NULL. */
typedef struct RTM_PROTOCOL_SETTINGS {
    uint32_t Version;  /* the RTM_SETTINGS_VERSION that the DLL was built with */
    uint32_t Families; /* those that it routes. The manager refuses to run it for another. */

    /*
     * Makes a whole block from all the lines under one protocol or one interface, in their order.
     * Block has room for RTM_SETTINGS_MAX_BLOCK bytes. Returns 1, and a block that passes Check; or
     * 0, and the first fault. A block is made of lines or of raw bytes, never of both.
     */
    int32_t(RTM_SETTINGS_CALL *Parse)(const RTM_SETTINGS_SCOPE *Scope,
                                      const RTM_SETTINGS_LINE *Lines, uint32_t LineCount,
                                      uint8_t *Block, uint32_t *BlockSize,
                                      RTM_SETTINGS_FAULT *Fault);

    /*
     * Returns 1 if the protocol would accept the block, wherever it came from; or 0, and a fault
     * whose Line is 0. Block may be NULL if BlockSize is 0.
     */
    int32_t(RTM_SETTINGS_CALL *Check)(const RTM_SETTINGS_SCOPE *Scope, const uint8_t *Block,
                                      uint32_t BlockSize, RTM_SETTINGS_FAULT *Fault);

    /*
     * Gives Write the lines that mean what the block means, or none if it fails Check. The manager
     * shows these in place of the block, and of the lines that it read, since either may hold a
     * secret. It shows a secret in a way that cannot be read back as a value.
     */
    void(RTM_SETTINGS_CALL *Describe)(const RTM_SETTINGS_SCOPE *Scope, const uint8_t *Block,
                                      uint32_t BlockSize, RTM_SETTINGS_WRITER Write, void *Context);

    /*
     * From version 2, as is the next. The block for an interface that the configuration names and
     * gives no data. A protocol that asks for every interface can then tell those that were named
     * from the others, whose block is empty. The size may be 0.
     */
    const uint8_t *NamedBlock;
    uint32_t NamedBlockSize;

    /*
     * Called with the protocol's block, which has passed Check, if the configuration names no
     * interface. Returns a constant line that the manager shows as a warning, or NULL.
     */
    const char *(RTM_SETTINGS_CALL *WarnOfNoInterface)(const RTM_SETTINGS_SCOPE *Scope,
                                                       const uint8_t *Block, uint32_t BlockSize);
} RTM_PROTOCOL_SETTINGS;

/* The export. Its result lasts as long as the DLL, and is NULL for an id that the DLL lacks. */
typedef const RTM_PROTOCOL_SETTINGS *(RTM_SETTINGS_CALL *RTM_GET_PROTOCOL_SETTINGS)(
    uint32_t ProtocolId);

#endif
