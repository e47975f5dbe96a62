/* Preloaded into a game that framebot launches. At each buffer swap it copies colour and depth to shared memory.
 *
 * A depth buffer is in no unit until its near and far planes are known, so they are noted as the game draws. They
 * serve only to turn depth into distance here. Nothing else of the game is read, and nothing else is passed on.
 *
 * FRAMEBOT_CAPTURE is "MEMORY SOCKET WIDTH HEIGHT WAIT". The first two are inherited descriptors. The memory holds
 * the number of the newest frame and then two slots, each written under a record lock. A byte on the socket announces
 * a frame; with WAIT, the game then stands still until a byte comes back. Once no one listens, the game is ended.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <time.h>

enum {
    GL_PROJECTION_MATRIX = 0x0BA7,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_FLOAT = 0x1406,
    GL_DEPTH_COMPONENT = 0x1902,
    GL_RGBA = 0x1908,
};

/* Followed by RGBA bytes and then floats, bottom row first. */
struct slot {
    uint64_t number;
    double swapped_at; /* seconds of CLOCK_MONOTONIC */
};

static int memory, channel, width, height, waits;
static uint64_t *newest;
static size_t slot_size;
static float planes[2]; /* the two terms of the projection that decide depth */
static int has_scene;   /* whether this frame was drawn in perspective */

static void *(*find_gl)(const char *);
static void (*swap)(void *);
static void (*viewport)(int, int, int, int);
static void (*get_floats)(unsigned, float *);
static void (*read_pixels)(int, int, int, int, unsigned, unsigned, void *);

static void attach(void) {
    const char *terms = getenv("FRAMEBOT_CAPTURE");
    swap = dlsym(RTLD_NEXT, "SDL_GL_SwapWindow");
    find_gl = dlsym(RTLD_NEXT, "SDL_GL_GetProcAddress");
    if (!terms || sscanf(terms, "%d %d %d %d %d", &memory, &channel, &width, &height, &waits) != 5) return;
    slot_size = sizeof(struct slot) + (size_t)width * height * 8;
    void *mapped = mmap(NULL, sizeof *newest + 2 * slot_size, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    if (mapped != MAP_FAILED) newest = mapped;
}

static void note_planes(int x, int y, int across, int down) {
    float projection[16];
    get_floats(GL_PROJECTION_MATRIX, projection);
    if (projection[11] == -1) planes[0] = projection[10], planes[1] = projection[14], has_scene = 1;
    viewport(x, y, across, down);
}

void *SDL_GL_GetProcAddress(const char *name) {
    if (!find_gl) attach();
    if (strcmp(name, "glViewport")) return find_gl(name);
    viewport = find_gl(name), get_floats = find_gl("glGetFloatv"), read_pixels = find_gl("glReadPixels");
    return note_planes;
}

static int lock(int slot, short kind) {
    struct flock range = {.l_type = kind, .l_whence = SEEK_SET, .l_start = slot, .l_len = 1};
    return fcntl(memory, F_SETLK, &range) == 0;
}

/* A reader who still holds the older slot costs this frame, and never the game's time. */
static int publish(void) {
    uint64_t number = *newest + 1;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!lock(number % 2, F_WRLCK)) return 0;
    struct slot *slot = (void *)((char *)(newest + 1) + number % 2 * slot_size);
    float *depth = (float *)(slot + 1) + width * height;
    read_pixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, slot + 1);
    read_pixels(0, 0, width, height, GL_DEPTH_COMPONENT, GL_FLOAT, depth);
    for (int k = 0; k < width * height; k++)
        depth[k] = depth[k] < 1 ? planes[1] / (2.0 * depth[k] - 1 + planes[0]) : NAN;
    *slot = (struct slot){number, now.tv_sec + now.tv_nsec / 1e9};
    lock(number % 2, F_UNLCK);
    __atomic_store_n(newest, number, __ATOMIC_RELEASE);
    return 1;
}

void SDL_GL_SwapWindow(void *window) {
    char byte = 0;
    if (!swap) attach();
    if (newest && has_scene && publish()) {
        if (send(channel, &byte, 1, MSG_DONTWAIT | MSG_NOSIGNAL) < 0 && errno == EPIPE) _Exit(1);
        while (waits && recv(channel, &byte, 1, 0) < 0 && errno == EINTR) {}
    }
    has_scene = 0;
    swap(window);
}
