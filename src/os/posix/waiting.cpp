// A futex, made of condition variables that are picked by the word's address.
#include <ctime>
#include <iterator>

#include "src/os/posix/extensions.hpp"

namespace hpc::os {
namespace {

struct Queue {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
};

constinit Queue queues[61];  // a prime, so that words any power of two apart spread over all

Queue& queue_of(const void* word) { return queues[std::bit_cast<std::uintptr_t>(word) % std::size(queues)]; }

}  // namespace

bool sleep_while(const void* word, std::uint32_t value, int seconds) {
    Queue& queue = queue_of(word);
    timespec deadline{};
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += seconds;
    // Waiting on a condition is a cancellation point, and a cancelled caller would leave its workers behind.
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    pthread_mutex_lock(&queue.mutex);
    int status = 0;
    if (__atomic_load_n(static_cast<const std::uint32_t*>(word), __ATOMIC_SEQ_CST) == value)
        status = seconds == forever ? pthread_cond_wait(&queue.changed, &queue.mutex)
                                    : pthread_cond_timedwait(&queue.changed, &queue.mutex, &deadline);
    pthread_mutex_unlock(&queue.mutex);
    pthread_setcancelstate(cancellation, &cancellation);
    return status != ETIMEDOUT;
}

// Other words may share the queue, so all of its sleepers must look.
void wake_one(const void* word) {
    Queue& queue = queue_of(word);
    pthread_mutex_lock(&queue.mutex);
    pthread_cond_broadcast(&queue.changed);
    pthread_mutex_unlock(&queue.mutex);
}

void reset_waiting_after_fork() {
    for (Queue& queue : queues) queue = {};
}

}  // namespace hpc::os
