// In a wheel, the linker sends every call of std::condition_variable::wait here (Wheel.cmake). This
// is what the C++ library's own does, and needs no symbol that is newer than RHEL 9's.
#include <pthread.h>

#include <condition_variable>
#include <mutex>

void emmsp_wait(std::condition_variable* condition, std::unique_lock<std::mutex>& lock) __asm__(
    "__wrap__ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE");

void emmsp_wait(std::condition_variable* condition, std::unique_lock<std::mutex>& lock) {
  ::pthread_cond_wait(condition->native_handle(), lock.mutex()->native_handle());
}
