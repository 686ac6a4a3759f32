/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * usage: delay MICROSECONDS TAP TAP [TAP TAP]...
 *
 * Wires for the test bed, where the kernel has no netem. Makes the tap devices, prints "ready", and
 * carries each frame to the other device of its pair after that time, until it is killed.
 */

#include <errno.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define MOST_TAPS 512
#define FRAME_BYTES 4096
#define QUEUE_FRAMES 4096
#define BILLION 1000000000

/* To wake for every frame would take most of a core. A frame is late or early by half of this. */
#define TICK_NANOSECONDS 100000

typedef struct frame_t {
    int64_t due;
    int target;
    ssize_t bytes;
    char data[FRAME_BYTES];
} frame_t;

/* All frames wait equally long, so one queue keeps them in the order in which they are due. */
static frame_t queue[QUEUE_FRAMES];
static unsigned head;
static unsigned tail;
static int taps[MOST_TAPS];

static void require(bool holds, const char *what)
{
    if (!holds) {
        perror(what);
        exit(EXIT_FAILURE);
    }
}

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t) time.tv_sec * BILLION + time.tv_nsec;
}

static int open_tap(const char *name)
{
    int tap = open("/dev/net/tun", O_RDWR | O_NONBLOCK);
    struct ifreq request = {.ifr_flags = IFF_TAP | IFF_NO_PI};
    snprintf(request.ifr_name, sizeof(request.ifr_name), "%s", name);
    require(tap >= 0 && 0 == ioctl(tap, TUNSETIFF, &request), "delay: cannot make a tap device");
    return tap;
}

/* A full queue leaves frames in their devices. */
static void take_frames(int tap, int64_t delay)
{
    while (tail - head < QUEUE_FRAMES) {
        frame_t *frame = &queue[tail % QUEUE_FRAMES];
        frame->bytes = read(taps[tap], frame->data, sizeof(frame->data));
        if (frame->bytes <= 0) {
            return;
        }
        frame->due = now() + delay;
        frame->target = taps[tap ^ 1];
        ++tail;
    }
}

static void deliver_frames(void)
{
    for (; head != tail; ++head) {
        const frame_t *frame = &queue[head % QUEUE_FRAMES];
        if (frame->due > now() + TICK_NANOSECONDS / 2) {
            return;
        }
        /* A device that is down loses the frame, as a wire would. */
        require(write(frame->target, frame->data, (size_t) frame->bytes) >= 0 || EIO == errno,
                "delay: cannot deliver a frame");
    }
    head = tail = 0; /* which keeps the queue's used part in the cache */
}

int main(int argc, char **argv)
{
    int count = argc - 2;
    if (count < 2 || 0 != count % 2 || count > MOST_TAPS) {
        fputs("usage: delay MICROSECONDS TAP TAP [TAP TAP]...\n", stderr);
        return 2;
    }
    int64_t delay = 1000 * strtoll(argv[1], NULL, 10);
    int watcher = epoll_create1(0);
    for (int i = 0; i < count; ++i) {
        taps[i] = open_tap(argv[2 + i]);
        require(
            0
                == epoll_ctl(watcher, EPOLL_CTL_ADD, taps[i],
                             &(struct epoll_event){.events = EPOLLIN, .data.u32 = (uint32_t) i}),
            "delay: cannot watch a tap device");
    }
    /* The ranks spin, and would make every frame late. */
    require(0 == sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){.sched_priority = 1}),
            "delay: cannot get real-time priority");
    puts("ready");
    fflush(stdout);
    for (;;) {
        struct epoll_event events[MOST_TAPS];
        bool is_idle = head == tail;
        int ready = epoll_wait(watcher, events, MOST_TAPS, is_idle ? -1 : 0);
        for (int i = 0; i < ready; ++i) {
            take_frames((int) events[i].data.u32, delay - (is_idle ? 0 : TICK_NANOSECONDS / 2));
        }
        deliver_frames();
        if (head != tail) {
            int64_t wait = queue[head % QUEUE_FRAMES].due - now();
            nanosleep(&(struct timespec){.tv_nsec = wait < 3 * TICK_NANOSECONDS / 2
                                                        ? wait
                                                        : TICK_NANOSECONDS},
                      NULL);
        }
    }
}
