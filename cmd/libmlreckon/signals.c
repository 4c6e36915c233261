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

static struct sigaction host_actions[NSIG];
static sigset_t stopping; /* the signals with which the host may stop a thread */
static atomic_bool holding;

/* The priority runs it before Go's own constructor. */
__attribute__((constructor(101))) static void note_host_actions(void) {
    sigemptyset(&stopping);
    for (int s = 1; s < NSIG; s++) {
        int handled = sigaction(s, NULL, &host_actions[s]) == 0 && host_actions[s].sa_handler != SIG_DFL;
        if (handled && s >= SIGRTMIN)
            sigaddset(&stopping, s);
    }
}

/* Go calls it on the caller's stack as each call starts, with *context 0, and as
 * it ends, with what it was given. That is 1, and a bit for each signal to release. */
void mlreckon_hold_signals(uintptr_t *context) {
    if (!holding)
        return;
    sigset_t set;
    if (*context == 0) {
        pthread_sigmask(SIG_BLOCK, &stopping, &set);
        *context = 1;
        for (int s = SIGRTMIN, bit = 1; s < NSIG && bit < 32; s++, bit++)
            *context |= (uintptr_t)!sigismember(&set, s) << bit;
    } else {
        sigemptyset(&set);
        for (int s = SIGRTMIN, bit = 1; s < NSIG && bit < 32; s++, bit++)
            if (*context >> bit & 1)
                sigaddset(&set, s);
        pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    }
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
