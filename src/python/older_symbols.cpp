// In a wheel, the linker sends every call of these functions here (Wheel.cmake). They do what the
// system's own do, and need no symbol that is newer than RHEL 9's.
#include <pthread.h>

#include <condition_variable>
#include <mutex>

void emmsp_wait(std::condition_variable* condition, std::unique_lock<std::mutex>& lock) __asm__(
    "__wrap__ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE");

void emmsp_wait(std::condition_variable* condition, std::unique_lock<std::mutex>& lock) {
  ::pthread_cond_wait(condition->native_handle(), lock.mutex()->native_handle());
}

extern "C" double emmsp_older_hypot(double x, double y);
#ifdef __x86_64__
__asm__(".symver emmsp_older_hypot,hypot@GLIBC_2.2.5");
#else
__asm__(".symver emmsp_older_hypot,hypot@GLIBC_2.17");
#endif

double emmsp_hypot(double x, double y) __asm__("__wrap_hypot");

double emmsp_hypot(double x, double y) { return emmsp_older_hypot(x, y); }
