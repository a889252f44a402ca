/* The stream between quire and the agent in a container, through the standard input and output of an engine's client.
 *
 * A frame is one byte for its kind, four for its size, and that many more.
 *   to the agent:    q a request, as words that each end with NUL;  b bytes of a file;  i input;  k kill
 *   from the agent:  a an answer;  b bytes of a file or listing;  o output;  e errors;  x the exit;  h still here
 * An empty b or i ends its stream. The agent shares its container with what it runs, so nothing from it is trusted. */
#pragma once

#include "base/process.h"

#include <pthread.h>
#include <stdatomic.h>

enum { LINK_CHUNK = 64 << 10, LINK_SILENCE_MS = 30000 };

typedef struct Link {
    Child client;
    int input, output, log; /* `log` is a file that takes the client's errors. */
    pthread_t receiver, feeder;
    bool has_receiver, has_feeder, is_running;
    atomic_bool is_lost, was_killed, stops_feeding;
    _Atomic uint64_t heard_ms;
    pthread_mutex_t sending;
    int feed; /* The program's input. */

    pthread_mutex_t lock; /* For what follows. */
    pthread_cond_t changed;
    int outputs[2], sink;
    uint64_t room;
    bool is_awaited, has_exited;
    int sink_failure; /* An errno; EFBIG when there was no more room. */
    char answer[512], exit[64];
} Link;

/* Starts the client, which has `extra` as its descriptor 3 unless that is -1. The link is closed with the context. */
int link_open(Link **out, Context *ctx, const TextList *argv, int extra);
/* Closes the client's input, which ends the container, and does not wait. */
void link_hang_up(Link *link);
/* The same, and waits. False if the client failed or had to be killed, so that its container may still be there. */
bool link_end(Link *link);
/* The last that the client said. */
const char *link_last_words(Context *ctx, const Link *link);

/* Each of these is false once the link is lost. */
bool link_send(Link *link, char kind, Slice payload);
/* A request that has no answer. `words` ends with NULL. */
bool link_tell(Link *link, const char *const *words);
/* Leaves the answer in `answer`. At most `room` bytes that come before it go to `sink`. */
bool link_ask(Link *link, const char *const *words, int sink, uint64_t room, uint64_t patience_ms);
#define LINK_ASK(link, ...) link_ask(link, (const char *const[]){__VA_ARGS__, NULL}, -1, 0, LINK_SILENCE_MS)

/* Takes the child's ends of a program's three pipes, before it is asked for. */
void link_attach(Link *link, const int streams[3]);
/* Once it has started, passes its input on. */
bool link_feed(Link *link);
void link_kill(Link *link);
/* True once the program has ended or the link is lost. */
bool link_wait(Link *link, int timeout_ms);
/* Closes what link_attach took. */
void link_detach(Link *link);
