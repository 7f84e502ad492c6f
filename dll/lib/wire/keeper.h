/*
 * What rtm-run and rtm-keeper.exe tell each other, over the keeper's standard input and output.
 * The two pipes pass through any sandbox, and the end of its input tells the keeper that rtm-run
 * has gone.
 *
 * The keeper's one argument is when rtm-run started it, in milliseconds since 1970.
 */
#ifndef LIB_WIRE_KEEPER_H
#define LIB_WIRE_KEEPER_H

/* An order is one byte. */
enum keeper_order {
    KEEPER_STOP = 's',  /* stop the services, each after its dependants, and then exit */
    KEEPER_HURRY = 'h', /* let no service wait for its dependants any longer */
};

/* A report is a line of UTF-8 that starts with one of these. Other lines are a wrapper's. */
#define KEEPER_READY "rtm-keeper ready"
#define KEEPER_NOTE "rtm-keeper note "
#define KEEPER_WARNING "rtm-keeper warning "
#define KEEPER_RUNNING "rtm-keeper running " /* the services that have yet to stop, if any */
#define KEEPER_STOPPED "rtm-keeper stopped"  /* every service has stopped */

enum {
    KEEPER_LINE_BYTES = 1024 /* with the newline */
};

#endif
