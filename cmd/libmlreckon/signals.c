#include "exports.h"

#ifdef __linux__

/* As it loads, Go takes over the signals of faults, and moves every other handler
 * to the small alternate stack. .NET and Mono survive neither. But their handlers
 * cannot run on a goroutine's stack either, so once they are put back, the signals
 * that stop a thread for a collection must wait while that thread is in Go. That
 * has to happen here: Mono deadlocks if they are held while it runs its own code. */

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

/* A call's context has 32 bits on some systems: one marks it as started, and the rest stand for signals. */
enum { STARTED = 1, MAX_STOPPING = 31 };

static struct sigaction host_actions[NSIG];
static sigset_t stopping; /* the signals with which the host may stop a thread */
static int stopping_list[MAX_STOPPING], stopping_count;
static atomic_bool holding;

static uintptr_t context_bit(int index) { return (uintptr_t)2 << index; }

/* .NET and Mono's SGen stop and restart threads with real-time signals. The Boehm
 * collector, which Unity uses, does so with SIGPWR and SIGXCPU. */
static int may_stop_threads(int s) { return s == SIGPWR || s == SIGXCPU || s >= SIGRTMIN; }

/* The priority runs it before Go's own constructor. */
__attribute__((constructor(101))) static void note_host_actions(void) {
    sigemptyset(&stopping);
    for (int s = 1; s < NSIG; s++) {
        int handled = sigaction(s, NULL, &host_actions[s]) == 0 && host_actions[s].sa_handler != SIG_DFL;
        if (handled && may_stop_threads(s) && stopping_count < MAX_STOPPING) {
            sigaddset(&stopping, s);
            stopping_list[stopping_count++] = s;
        }
    }
}

/* Returns a context with a bit for each signal that was not blocked already. */
static uintptr_t block_stopping(void) {
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &stopping, &before);
    uintptr_t context = STARTED;
    for (int i = 0; i < stopping_count; i++)
        if (!sigismember(&before, stopping_list[i]))
            context |= context_bit(i);
    return context;
}

static void unblock_stopping(uintptr_t context) {
    sigset_t blocked;
    sigemptyset(&blocked);
    for (int i = 0; i < stopping_count; i++)
        if (context & context_bit(i))
            sigaddset(&blocked, stopping_list[i]);
    pthread_sigmask(SIG_UNBLOCK, &blocked, NULL);
}

/* Go calls it on the caller's stack as each call starts, with *context 0, and
 * again as the call ends, with the context that the first call stored. */
void mlreckon_hold_signals(uintptr_t *context) {
    if (!holding)
        return;
    if (*context == 0)
        *context = block_stopping();
    else
        unblock_stopping(*context);
}

static void restore(void) {
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &stopping, &before);
    mlr_abi_version(); /* it returns once Go has started, and so knows of the function above */
    holding = 1;
    for (int s = 1; s < NSIG; s++) {
        int fault = s == SIGSEGV || s == SIGFPE || s == SIGBUS;
        if (fault ? host_actions[s].sa_handler != SIG_DFL : sigismember(&stopping, s) == 1)
            sigaction(s, &host_actions[s], NULL);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Only once: an editor calls it on each reload, and may have set other handlers since. */
void mlr_restore_signals(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, restore);
}

#else

void mlr_restore_signals(void) {}

#endif
