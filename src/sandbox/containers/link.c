/* One thread takes all that the agent sends, and another passes a program's input on, so neither side waits on the
 * other with a full pipe. */
#include "sandbox/containers/link.h"

#include "base/file.h"
#include "sandbox/containers/client.h"

#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <time.h>

enum { TICK_MS = 50, HEADER_BYTES = 5, LONGEST_END_MS = 10000 };

static bool is_ready(int file, short events) {
    return poll(&(struct pollfd){file, events, 0}, 1, TICK_MS) > 0;
}

static bool read_exactly(Link *link, char *into, size_t size) {
    while (size && !link->is_lost) {
        if (!is_ready(link->output, POLLIN))
            continue;
        ssize_t got = TEMP_FAILURE_RETRY(read(link->output, into, size));
        if (got <= 0)
            return false;
        into += got;
        size -= (size_t)got;
    }
    return !size;
}

/* Called with the lock, which it lets go of while the reader is behind. A killed program's output is dropped. */
static void pass_output(Link *link, size_t stream, Slice bytes) {
    while (bytes.size && link->outputs[stream] >= 0 && !link->was_killed && !link->is_lost) {
        int file = link->outputs[stream];
        ssize_t written = pipe_write(file, bytes);
        if (written < 0 && errno != EAGAIN && errno != EINTR)
            return;
        bytes = slice_from(bytes, (size_t)MAX(written, 0));
        pthread_mutex_unlock(&link->lock);
        if (bytes.size)
            is_ready(file, POLLOUT);
        link->heard_ms = clock_ms();
        pthread_mutex_lock(&link->lock);
    }
}

static void keep_text(char *into, size_t room, Slice text) {
    memcpy(into, text.data, MIN(text.size, room - 1));
    into[MIN(text.size, room - 1)] = 0;
}

/* False for a frame that has no place here. */
static bool take_frame(Link *link, char kind, Slice payload) {
    if (kind == 'o' || kind == 'e') {
        pass_output(link, kind == 'e', payload);
    } else if (kind == 'x') {
        keep_text(link->exit, sizeof link->exit, payload);
        link->has_exited = true;
        file_close(&link->outputs[0]);
        file_close(&link->outputs[1]);
    } else if (kind == 'a' && link->is_awaited) {
        keep_text(link->answer, sizeof link->answer, payload);
        link->is_awaited = false;
    } else if (kind == 'b' && link->is_awaited) {
        link->sink_failure = payload.size > link->room ? EFBIG : file_write_all(link->sink, payload) ? 0 : errno;
        link->room -= MIN(link->room, payload.size);
        return !link->sink_failure;
    } else {
        return kind == 'h';
    }
    return true;
}

static void *receive(void *payload) {
    Link *link = payload;
    char header[HEADER_BYTES], bytes[LINK_CHUNK];
    for (bool is_sound = true; is_sound && read_exactly(link, header, sizeof header);) {
        uint32_t size;
        memcpy(&size, header + 1, sizeof size);
        size = ntohl(size);
        if (size > sizeof bytes || !read_exactly(link, bytes, size))
            break;
        if (!link->was_killed)
            link->heard_ms = clock_ms();
        pthread_mutex_lock(&link->lock);
        is_sound = take_frame(link, *header, (Slice){bytes, size});
        pthread_cond_broadcast(&link->changed);
        pthread_mutex_unlock(&link->lock);
    }
    pthread_mutex_lock(&link->lock);
    link->is_lost = true;
    file_close(&link->outputs[0]);
    file_close(&link->outputs[1]);
    pthread_cond_broadcast(&link->changed);
    pthread_mutex_unlock(&link->lock);
    return NULL;
}

static void write_whole(Link *link, Slice bytes) {
    for (uint64_t moved_ms = clock_ms(); bytes.size && !link->is_lost;) {
        ssize_t written = pipe_write(link->input, bytes);
        if (written > 0) {
            bytes = slice_from(bytes, (size_t)written);
            moved_ms = clock_ms();
        } else if ((errno != EAGAIN && errno != EINTR) || clock_ms() > moved_ms + LINK_SILENCE_MS) {
            link->is_lost = true;
        } else {
            is_ready(link->input, POLLOUT);
        }
    }
}

/* The caller holds `sending`. */
static void write_header(Link *link, char kind, size_t size) {
    char header[HEADER_BYTES] = {kind};
    memcpy(header + 1, &(uint32_t){htonl((uint32_t)size)}, sizeof(uint32_t));
    write_whole(link, (Slice){header, sizeof header});
}

bool link_send(Link *link, char kind, Slice payload) {
    pthread_mutex_lock(&link->sending);
    write_header(link, kind, payload.size);
    write_whole(link, payload);
    pthread_mutex_unlock(&link->sending);
    return !link->is_lost;
}

bool link_tell(Link *link, const char *const *words) {
    size_t size = 0;
    for (const char *const *word = words; *word; word++)
        size += strlen(*word) + 1;
    pthread_mutex_lock(&link->sending);
    write_header(link, 'q', size);
    for (; *words; words++)
        write_whole(link, (Slice){*words, strlen(*words) + 1});
    pthread_mutex_unlock(&link->sending);
    return !link->is_lost;
}

/* The caller holds the lock. An agent that is silent for too long is lost. */
static void await_change(Link *link, int timeout_ms, uint64_t patience_ms) {
    uint64_t until = clock_ms() + (uint64_t)timeout_ms;
    pthread_cond_clockwait(&link->changed, &link->lock, CLOCK_MONOTONIC,
                           &(struct timespec){(time_t)(until / 1000), (long)(until % 1000) * 1000000});
    if (clock_ms() > link->heard_ms + patience_ms)
        link->is_lost = true;
}

bool link_ask(Link *link, const char *const *words, int sink, uint64_t room, uint64_t patience_ms) {
    pthread_mutex_lock(&link->lock);
    link->is_awaited = true;
    link->sink = sink;
    link->room = room;
    pthread_mutex_unlock(&link->lock);
    link_tell(link, words);
    link->heard_ms = clock_ms();
    pthread_mutex_lock(&link->lock);
    while (link->is_awaited && !link->is_lost)
        await_change(link, TICK_MS, patience_ms);
    bool is_answered = !link->is_awaited;
    link->is_awaited = false;
    pthread_mutex_unlock(&link->lock);
    return is_answered;
}

static void *feed(void *payload) {
    Link *link = payload;
    char bytes[LINK_CHUNK];
    for (ssize_t got = 1; got > 0 && !link->stops_feeding;) {
        if (!is_ready(link->feed, POLLIN))
            continue;
        got = TEMP_FAILURE_RETRY(read(link->feed, bytes, sizeof bytes));
        link_send(link, 'i', (Slice){bytes, (size_t)MAX(got, 0)});
    }
    return NULL;
}

void link_attach(Link *link, const int streams[3]) {
    pthread_mutex_lock(&link->lock);
    link->feed = streams[0];
    for (size_t index = 0; index < COUNT(link->outputs); index++)
        fcntl(link->outputs[index] = streams[index + 1], F_SETFL, O_NONBLOCK);
    link->has_exited = false;
    link->stops_feeding = false;
    link->is_running = true;
    pthread_mutex_unlock(&link->lock);
}

bool link_feed(Link *link) {
    link->has_feeder = !pthread_create(&link->feeder, NULL, feed, link);
    if (!link->has_feeder)
        link->is_lost = true;
    return link->has_feeder;
}

void link_kill(Link *link) {
    if (!atomic_exchange(&link->was_killed, true))
        link_send(link, 'k', (Slice){0});
}

bool link_wait(Link *link, int timeout_ms) {
    pthread_mutex_lock(&link->lock);
    if (!link->has_exited && !link->is_lost)
        await_change(link, timeout_ms, LINK_SILENCE_MS);
    bool is_over = link->has_exited || link->is_lost;
    pthread_mutex_unlock(&link->lock);
    return is_over;
}

void link_detach(Link *link) {
    link->stops_feeding = true;
    if (link->has_feeder)
        pthread_join(link->feeder, NULL);
    pthread_mutex_lock(&link->lock);
    file_close(&link->feed);
    file_close(&link->outputs[0]);
    file_close(&link->outputs[1]);
    link->has_feeder = link->is_running = false;
    link->was_killed = false;
    pthread_mutex_unlock(&link->lock);
}

void link_hang_up(Link *link) {
    if (link->is_running)
        link_kill(link);
    link_detach(link);
    file_close(&link->input);
}

bool link_end(Link *link) {
    link_hang_up(link);
    int code = 0;
    if (link->client.pid > 0 &&
        !child_finish(&code, &link->client, link->is_lost ? LONGEST_END_MS / 5 : LONGEST_END_MS))
        code = -1;
    link->is_lost = true;
    if (link->has_receiver)
        pthread_join(link->receiver, NULL);
    link->has_receiver = false;
    file_close(&link->output);
    return !code;
}

static void close_link(void *link) {
    link_end(link);
}

int link_open(Link **out, Context *ctx, const TextList *argv, int extra) {
    Link *link = NEW(ctx, Link);
    NEED(link);
    *link = (Link){.input = -1,
                   .output = -1,
                   .feed = -1,
                   .outputs = {-1, -1},
                   .sending = PTHREAD_MUTEX_INITIALIZER,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .changed = PTHREAD_COND_INITIALIZER};
    TRY(file_temporary(&link->log, ctx));
    TRY(context_defer(ctx, close_link, link));
    int theirs[3];
    quire_process ours;
    if (!process_pipes(theirs, &ours))
        return FAIL_IO(ctx, "cannot make a pipe");
    link->input = ours.input;
    link->output = ours.output;
    file_close(&ours.errors);
    fcntl(link->input, F_SETFL, O_NONBLOCK);
    int status =
        client_start(&link->client, ctx, argv, (int[]){theirs[0], theirs[1], link->log, extra}, extra < 0 ? 3 : 4);
    process_close(&(quire_process){NULL, theirs[0], theirs[1], theirs[2]});
    TRY(status);
    *out = link;
    link->has_receiver = !(errno = pthread_create(&link->receiver, NULL, receive, link));
    return link->has_receiver ? 0 : FAIL_IO(ctx, "cannot start a thread");
}

const char *link_last_words(Context *ctx, const Link *link) {
    return client_last_words(ctx, link->log);
}
